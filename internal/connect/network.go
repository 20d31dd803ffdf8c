package connect

import (
	"context"
	"fmt"
	"net"

	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/remote"
	"github.com/safegh/safegh/internal/xdg"
)

// OverNetwork is [Connect] for a broker that listens on an address. A link that does not work changes nothing.
func OverNetwork(ctx context.Context, link remote.Link) ([]login.Site, error) {
	conn, err := link.Dial(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w", link.Address, err)
	}
	_ = conn.Close()
	socket, err := link.Open(xdg.ConfigDir())
	if err != nil {
		return nil, err
	}
	return Connect(ctx, socket)
}

// Link returns this user's link, if they are connected to a broker over a network.
func Link() (remote.Link, bool) { return remote.Behind(xdg.ConfigDir(), Socket()) }

// RelayIsDown reports whether plain gh needs a relay that is not running.
func RelayIsDown() bool {
	link, ok := Link()
	if !ok {
		return false
	}
	conn, err := net.Dial("unix", link.Socket)
	if err == nil {
		_ = conn.Close()
	}
	return err != nil
}
