package review

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/review/internal/turn"
)

// These tests call the fake with no socket between, so that they can run on synctest's clock.

const replyMutation = "addPullRequestReviewThreadReply"

var seven = Ref{Repo: Repo{Host: "github.com", Owner: "acme", Repo: "widgets"}, Number: 7}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

type world struct {
	*testing.T
	github *fakegithub.Server
	http   *http.Client
	state  string
}

func inWorld(t *testing.T, name string, test func(w world)) {
	t.Run(name, func(t *testing.T) {
		github, err := fakegithub.Start("")
		if err != nil {
			t.Fatal(err)
		}
		defer github.Close()
		home := t.TempDir()
		t.Setenv("XDG_STATE_HOME", home)
		t.Setenv("GH_CONFIG_DIR", home)
		serve := func(req *http.Request) (_ *http.Response, err error) {
			defer func() {
				if aborted := recover(); aborted == http.ErrAbortHandler { //nolint:errorlint // it is a panic's value
					err = io.ErrUnexpectedEOF
				} else if aborted != nil {
					panic(aborted)
				}
			}()
			req.Header.Set("Authorization", "token "+fakegithub.Token)
			answer := httptest.NewRecorder()
			github.ServeHTTP(answer, req)
			return answer.Result(), nil
		}
		synctest.Test(t, func(t *testing.T) {
			test(world{T: t, github: github, http: &http.Client{Transport: roundTripper(serve)}, state: home})
		})
	})
}

func (w world) client() *Client { return New(Options{HTTP: w.http, StateDir: w.state}) }

func (w world) load(c *Client) *PullRequest {
	pr, err := c.Load(w.Context(), seven)
	if err != nil {
		w.Fatal(err)
	}
	return pr
}

func (w world) reply(c *Client, pr *PullRequest) error {
	_, err := c.Reply(w.Context(), pr, Reply{Selector: Selector{Line: 42}, Body: "Guarded."})
	return err
}

func (w world) wantWrites(n int) {
	w.Helper()
	if got := len(w.github.Writes()); got != n {
		w.Errorf("%d writes arrived, want %d", got, n)
	}
}

// posts are the three ways to post, each with the fault that matches its write.
var posts = []struct {
	name  string
	match fakegithub.Fault
	post  func(w world, pr *PullRequest) error
}{
	{name: "reply", match: fakegithub.Fault{Query: replyMutation}, post: func(w world, pr *PullRequest) error { return w.reply(w.client(), pr) }},
	{name: "inline", match: fakegithub.Fault{Query: "addPullRequestReview("}, post: func(w world, pr *PullRequest) error {
		_, err := w.client().Inline(w.Context(), pr, []Row[Note]{{Value: Note{Path: "widget.go", Line: 42, Body: "Why?"}}})
		return err
	}},
	{name: "request", match: fakegithub.Fault{Path: "requested_reviewers"}, post: func(w world, _ *PullRequest) error {
		err := w.client().Wait(w.Context(), seven, Goal{Review: true, Request: "copilot", Timeout: 20 * time.Second})
		if errors.As(err, new(*TimeoutError)) {
			return nil
		}
		return err
	}},
}

func TestARerunPostsOnce(t *testing.T) {
	for _, p := range posts {
		for name, late := range map[string]time.Duration{"lands late": turn.Lateness - time.Second, "never lands": 0} {
			inWorld(t, p.name+" "+name, func(w world) {
				fault := p.match
				fault.Status, fault.Late = http.StatusGatewayTimeout, late
				w.github.Inject(fault)
				if p.post(w, w.load(w.client())) == nil {
					w.Fatal("the first run did not fail")
				}
				if err := p.post(w, w.load(w.client())); err != nil {
					w.Error(err)
				}
				time.Sleep(time.Minute)
				w.wantWrites(1)
			})
		}
		inWorld(t, p.name+" from an old reading", func(w world) {
			first, second := w.load(w.client()), w.load(w.client())
			if err := errors.Join(p.post(w, first), p.post(w, second)); err != nil {
				w.Error(err)
			}
			w.wantWrites(1)
		})
	}
}

func TestOnlyADoubtIsWaitedFor(t *testing.T) {
	for _, c := range []struct {
		name  string
		fault fakegithub.Fault
		wait  time.Duration
	}{
		{name: "502", fault: fakegithub.Fault{Status: 502}, wait: turn.Lateness},
		{name: "dropped", fault: fakegithub.Fault{Drop: true}, wait: turn.Lateness},
		{name: "silent", fault: fakegithub.Fault{Hang: true}, wait: turn.Lateness},
		{name: "unreadable", fault: fakegithub.Fault{Status: 200, Body: "<html>"}, wait: turn.Lateness},
		{name: "timed out inside", fault: fakegithub.Fault{GraphQLError: "X", Body: "Something went wrong"}, wait: turn.Lateness},
		{name: "forbidden", fault: fakegithub.Fault{GraphQLError: "FORBIDDEN"}},
		{name: "422", fault: fakegithub.Fault{Status: 422}},
	} {
		inWorld(t, c.name, func(w world) {
			c.fault.Query = replyMutation
			w.github.Inject(c.fault)
			client := w.client()
			if w.reply(client, w.load(client)) == nil {
				w.Fatal("the first run did not fail")
			}
			start := time.Now()
			if err := w.reply(client, w.load(client)); err != nil || time.Since(start) != c.wait {
				w.Errorf("the rerun took %s: %v", time.Since(start), err)
			}
			w.wantWrites(1)
		})
	}
}

func TestATurnThatIsNotGivenUp(t *testing.T) {
	inWorld(t, "held", func(w world) {
		client := w.client()
		pr := w.load(client)
		holder, err := client.takeTurn(w.Context(), pr.Threads[0].id)
		if err != nil {
			w.Fatal(err)
		}
		defer holder.turn.End()
		start := time.Now()
		err = w.reply(client, pr)
		if !strings.Contains(fmt.Sprint(err), "may have been stopped") || time.Since(start) != turn.Patience {
			w.Errorf("after %s: %v", time.Since(start), err)
		}
		w.wantWrites(0)
	})
}

func TestDamagedNotesCountAsADoubt(t *testing.T) {
	inWorld(t, "cut short", func(w world) {
		client := w.client()
		w.github.Inject(fakegithub.Fault{Query: replyMutation, Status: 504, Late: 5 * time.Second})
		_ = w.reply(client, w.load(client))
		files, _ := filepath.Glob(filepath.Join(client.turns, "*.json"))
		if len(files) != 1 || os.Truncate(files[0], 10) != nil {
			w.Fatalf("the notes are %v", files)
		}
		if err := w.reply(client, w.load(client)); err != nil {
			w.Error(err)
		}
		time.Sleep(time.Minute)
		w.wantWrites(1)
	})
}

func TestASilentServer(t *testing.T) {
	wait := func(w world) error {
		return w.client().Wait(w.Context(), seven, Goal{Checks: true, Timeout: 10 * time.Second})
	}
	digest := func(w world) error { _, err := w.client().Digest(w.Context(), seven); return err }
	claims := func(w world) error { _, err := w.client().Claims(w.Context(), seven); return err }
	reply := func(w world) error { return w.reply(w.client(), w.load(w.client())) }
	for _, c := range []struct {
		name  string
		skip  int // requests that are answered first
		run   func(world) error
		limit time.Duration
	}{
		{name: "digest", run: digest, limit: requestLimit},
		{name: "wait", run: wait, limit: 10*time.Second + readGrace},
		{name: "the lookups of claims", skip: 1, run: claims, limit: requestLimit},
		{name: "a write and its read-back", skip: 1, run: reply, limit: 2 * requestLimit},
	} {
		inWorld(t, c.name, func(w world) {
			w.github.PullRequest("acme/widgets", 7).Set("body", "#1, a/b#2, 9c1185a5 and a.go")
			w.github.Inject(fakegithub.Fault{Skip: c.skip, Times: fakegithub.Always, Hang: true})
			start := time.Now()
			if err := c.run(w); !strings.Contains(fmt.Sprint(err), "did not answer within") || time.Since(start) != c.limit {
				w.Errorf("after %s: %v", time.Since(start), err)
			}
		})
	}
}

// lastWriteGate is a [Gate] of another module's, which tells an outcome only when it is asked.
type lastWriteGate struct {
	noGuard
	unsure    bool
	confirmed string
}

func (g *lastWriteGate) Unsure() bool       { return g.unsure }
func (g *lastWriteGate) Confirm(url string) { g.confirmed = url }

func TestTheDeprecatedGateIsStillAsked(t *testing.T) {
	for _, unsure := range []bool{true, false} {
		inWorld(t, fmt.Sprint("unsure ", unsure), func(w world) {
			gate := &lastWriteGate{unsure: unsure}
			client := NewClient("github.com", w.http, gate)
			w.github.Inject(fakegithub.Fault{Query: replyMutation, After: true, Status: 502})
			err := w.reply(client, w.load(client))
			if (err == nil) != unsure || strings.Contains(gate.confirmed, "#discussion_r") != unsure {
				w.Errorf("got %v, and %q was confirmed", err, gate.confirmed)
			}
		})
	}
}
