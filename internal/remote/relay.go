package remote

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/socket"
)

// gh can be told of a unix socket, but of no proxy or authority except by its environment.
// So a process in the background, the relay, carries a socket's connections to the broker.
const (
	// RelayName is the name under which safegh runs as the relay.
	RelayName = "safegh-relay"

	socketName    = "relay.sock"
	maxSocketPath = 100
	checkInterval = 250 * time.Millisecond
)

// Open keeps the link in dir in place of any other, starts its relay, and returns the relay's socket.
func (l Link) Open(dir string) (string, error) {
	self, err := program.Sibling("safegh")
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	stopRelay(dir)
	l.Version, l.Socket = version, filepath.Join(dir, socketName)
	if len(l.Socket) > maxSocketPath {
		short, err := os.MkdirTemp("/tmp", RelayName+"-")
		if err != nil {
			return "", err
		}
		l.Socket = filepath.Join(short, socketName)
	}
	if err := writeJSON(filepath.Join(dir, linkFile), l); err != nil {
		return "", err
	}
	return l.Socket, startRelay(self, dir, l.Socket)
}

// startRelay hands over a socket that is listening already, so there is nothing to wait for.
func startRelay(self, dir, path string) error {
	listener, err := socket.Listen(path, 0o600, "")
	if err != nil {
		return fmt.Errorf("gh's socket cannot be made: %w", err)
	}
	defer listener.Close()
	unix := listener.(*net.UnixListener)
	unix.SetUnlinkOnClose(false)
	file, err := unix.File()
	if err != nil {
		return err
	}
	defer file.Close()
	relay := &exec.Cmd{
		Path: self, Args: []string{RelayName, dir}, Dir: "/", Env: []string{},
		ExtraFiles: []*os.File{file}, SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := relay.Start(); err != nil {
		return err
	}
	return relay.Process.Release()
}

// stopRelay removes the relay's socket, upon which it ends by itself.
func stopRelay(dir string) {
	if link, err := Saved(dir); err == nil && filepath.Base(link.Socket) == socketName {
		link.removeSocket(dir)
	}
}

func (l Link) removeSocket(dir string) {
	_ = os.Remove(l.Socket) // it may be gone already
	if folder := filepath.Dir(l.Socket); folder != dir {
		_ = os.Remove(folder)
	}
}

// Forget removes the link that is kept in dir, if there is one, and ends its relay.
func Forget(dir string) error {
	stopRelay(dir)
	if err := os.Remove(filepath.Join(dir, linkFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Relay serves the socket that [Link.Open] has passed, for as long as it and the link in dir are there.
func Relay(dir string) error {
	link, err := Saved(dir)
	if err != nil {
		return err
	}
	listener, err := net.FileListener(os.NewFile(3, "the relay's socket"))
	if err != nil {
		return err
	}
	own, err := os.Stat(link.Socket)
	if err != nil {
		return err
	}
	go link.carryAll(listener)
	for {
		time.Sleep(checkInterval)
		if current, _ := os.Stat(link.Socket); !os.SameFile(own, current) {
			return nil
		}
		if _, err := os.Stat(filepath.Join(dir, linkFile)); err != nil {
			link.removeSocket(dir)
			return nil
		}
	}
}

func (l Link) carryAll(listener net.Listener) {
	for {
		if client, err := listener.Accept(); err == nil {
			go l.carry(client)
		} else {
			time.Sleep(checkInterval) // as when there are too many open files
		}
	}
}

func (l Link) carry(client net.Conn) {
	defer client.Close()
	broker, err := l.Dial(context.Background())
	if err != nil {
		explain(client, fmt.Sprintf("safegh: nothing was sent to the broker at %s: %v", l.Address, err))
		return
	}
	defer broker.Close()
	go func() {
		// A failed write is no reason to stop: the broker may have answered before it closed.
		_, _ = io.Copy(broker, client)
		_, _ = io.Copy(io.Discard, client)
		_ = broker.Close()
	}()
	_, _ = io.Copy(client, broker)
}

// explain answers a client's request with an error that gh prints, and reads no meaning into.
func explain(client net.Conn, message string) {
	_ = client.SetDeadline(time.Now().Add(socket.HeaderTimeout))
	req, err := http.ReadRequest(bufio.NewReader(client))
	if err != nil {
		return
	}
	_, _ = io.Copy(io.Discard, req.Body) // or the client would see only a broken pipe
	body, _ := json.Marshal(map[string]string{"message": message})
	respond(client, http.StatusPreconditionFailed, http.Header{"Content-Type": {"application/json"}}, string(body))
}
