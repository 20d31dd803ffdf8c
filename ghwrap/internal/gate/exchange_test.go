package gate

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/write"
)

func TestASilentServerIsGivenUpOn(t *testing.T) {
	for name, begin := range map[string]func(http.ResponseWriter){
		"no answer": func(http.ResponseWriter) {},
		"half an answer": func(w http.ResponseWriter) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte(`{"id":`))
			_ = http.NewResponseController(w).Flush()
		},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			begin(w)
			<-req.Context().Done()
		}))
		g := newRig(transport(func(req *http.Request) (*http.Response, error) {
			req.URL.Scheme, req.URL.Host = "http", server.Listener.Addr().String()
			return server.Client().Transport.RoundTrip(req)
		}), nil)
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, api+"/user", nil)
		check(t, err)
		if _, err := g.exchange(write.Read(req, nil), 50*time.Millisecond); err == nil || !strings.Contains(err.Error(), "did not answer within 50ms") {
			t.Errorf("%s: %v", name, err)
		}
		server.Close()
	}
}
