package connect

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/remote"
	"github.com/safegh/safegh/internal/xdg"
)

const shortPatience = 10 * time.Second

// A Question is a request to a broker that is answered in JSON.
type Question struct {
	Path     string        // on [InfoHost], escaped, with any query
	Body     any           // if set, it is posted as JSON
	Patience time.Duration // 10 seconds, if zero
}

// Ask puts the question to the broker at socket, and decodes the answer, whatever its status.
func (q Question) Ask(ctx context.Context, socket string, answer any) error {
	return q.askAt(ctx, socket, "http://"+InfoHost, answer)
}

func (q Question) askAt(ctx context.Context, socket, root string, answer any) error {
	if q.Patience == 0 {
		q.Patience = shortPatience
	}
	ctx, cancel := context.WithTimeout(ctx, q.Patience)
	defer cancel()
	method, body := http.MethodGet, []byte(nil)
	if q.Body != nil {
		method = http.MethodPost
		body, _ = json.Marshal(q.Body) // plain data
	}
	req, err := http.NewRequestWithContext(ctx, method, root+q.Path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Close = true
	resp, err := login.SocketTransport(socket).RoundTrip(req)
	if err != nil {
		return fmt.Errorf("no broker answers at %s: %w", place(socket), err)
	}
	defer resp.Body.Close()
	if err := json.NewDecoder(resp.Body).Decode(answer); err != nil {
		return fmt.Errorf("no broker answers at %s: the answer cannot be read: %w", place(socket), err)
	}
	return nil
}

// place says where the broker is that this user reaches by socket.
func place(socket string) string {
	if link, ok := remote.Behind(xdg.ConfigDir(), socket); ok {
		return link.Address
	}
	return socket
}
