package door

import (
	"net/http"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/gitwire"
)

// Refuse gives a client the whole refusal, in a form that it prints. push is nil unless the request is git's push.
func (s Status) Refuse(w http.ResponseWriter, req *http.Request, push *gitwire.Push, refusal *decision.Decision) {
	if push == nil {
		s.NotSent(w, req, refusal.Text())
		return
	}
	w.Header().Set("Content-Type", "application/x-"+gitwire.ReceivePack+"-result")
	_, _ = w.Write(push.Rejection("safegh: refused ("+refusal.Rule+")", refusal.Text())) // the client may be gone
}
