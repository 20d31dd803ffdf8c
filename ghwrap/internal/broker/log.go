package broker

import (
	"encoding/json"
	"net/http"

	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/socket"
)

// serveLogged gives a client the entry and the record of one of its own writes.
// Another user's is answered as one that does not exist.
func (b *Broker) serveLogged(w http.ResponseWriter, req *http.Request, id string) {
	w.Header().Set("Content-Type", "application/json")
	scope, _ := b.scope() // the defaults stand in for a broken policy
	logged, err := record.Look(id, scope.Policy.Keep())
	isOwn := err == nil && socket.Peer(req).Is(logged.Entry.UID, logged.Entry.Client)
	if !isOwn {
		w.WriteHeader(http.StatusNotFound)
		logged = new(record.Logged)
	}
	text, _ := json.Marshal(logged) // plain data
	b.mask(text)
	_, _ = w.Write(text) // the client may be gone
}
