package held

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/inbox"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/xdg"
)

var errAccepted = errors.New("it has come as far as its token")

// Whatever an item's file and its request's hold, the item gives an error or reads back, and a token
// is fetched only for the very request that was held. None is given, so nothing is sent anywhere.
func FuzzStoredItem(f *testing.F) {
	f.Setenv("XDG_STATE_HOME", f.TempDir())
	const id = "MFRGGZDF"
	now := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	held := inbox.Request{
		Method: http.MethodPost, URL: "https://api.github.com/repos/stranger/widgets/issues/1/comments",
		Header: http.Header{"Accept": {"*/*"}}, Body: []byte(`{"body":"It fails."}`),
	}
	fingerprint := fingerprintOf(f, held)
	key := inbox.KeyOf(fingerprint, nil, "")
	folder := filepath.Join(xdg.StateDir(), "inbox.v1")
	noToken := Login{Token: func(context.Context, login.Site) (string, error) { return "", errAccepted }}
	open := func(tb testing.TB, item, request []byte) (inbox.Item, error) {
		if err := errors.Join(
			os.MkdirAll(folder, 0o700),
			os.WriteFile(filepath.Join(folder, id+".json"), item, 0o600),
			os.WriteFile(filepath.Join(folder, key+".request"), request, 0o600),
		); err != nil {
			tb.Fatal(err)
		}
		it, err := inbox.Get(id, now)
		if err == nil {
			_, err = Open(tb.Context(), it, noToken)
		}
		return it, err
	}

	request := marshal(f, held)
	for _, status := range []inbox.Status{inbox.Waiting, inbox.Sending, inbox.Sent} {
		item := marshal(f, inbox.Item{
			Version: 1, ID: id, Time: now, Expires: now.Add(time.Hour), Status: status, Key: key,
			Target: "stranger/widgets#1", Rules: []string{"foreign-owner"}, State: map[string]string{"state": "OPEN"},
		})
		f.Add(item, request)
		if it, err := open(f, item, request); it.ID != id || errors.Is(err, errAccepted) != (status == inbox.Waiting) {
			f.Errorf("an item that is %s gives: %v", status, err)
		}
	}
	f.Fuzz(func(t *testing.T, item, request []byte) {
		it, err := open(t, item, request)
		if it.ID == "" {
			return
		}
		if errors.Is(err, errAccepted) {
			stored, err := inbox.RequestOf(it)
			if err != nil || it.ID != id || it.Status != inbox.Waiting || fingerprintOf(t, stored) != fingerprint {
				t.Errorf("%+v would send %+v (%v)", it, stored, err)
			}
		}
		text, err := json.Marshal(it)
		if err != nil {
			return // so it cannot be marked as sending, and is not sent
		}
		if again, _ := open(t, text, request); string(marshal(t, again)) != string(text) {
			t.Errorf("%s reads back as %+v", text, again)
		}
	})
}

func fingerprintOf(tb testing.TB, r inbox.Request) string {
	req, err := http.NewRequestWithContext(tb.Context(), r.Method, r.URL, strings.NewReader(string(r.Body)))
	if err != nil {
		tb.Fatal(err)
	}
	return write.Read(req, nil).Write.Fingerprint
}

func marshal(tb testing.TB, value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		tb.Fatal(err)
	}
	return text
}
