package undo

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/undo/aspect"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/takeback"
	"github.com/safegh/safegh/owners"
)

// run carries out the agreed steps in order. Each is judged again just before it is sent.
func (j *job) run(ctx context.Context, steps []*step, agreed []string) (results []takeback.Step) {
	for _, s := range steps {
		if !slices.Contains(agreed, s.shown().Key) {
			continue
		}
		j.awaitDoubted(ctx, s)
		found := j.judge(s, j.read(ctx, s)[s.site])
		switch {
		case ctx.Err() != nil:
			found.Step = found.With(takeback.Failed, "the undo was interrupted")
		case found.Status == takeback.Needless:
			j.markNeedless(ctx, s, found.Step)
		case found.Status == takeback.Ready:
			found.Step = j.send(ctx, s, found)
		}
		j.note(s, found.Status)
		results = append(results, found.Step)
	}
	return results
}

// GitHub may carry a request out for this long after it was sent, though it gave no answer.
const landingTime = 15 * time.Second

// awaitDoubted gives an earlier try the time to land, if the step is one that would post a second time.
func (j *job) awaitDoubted(ctx context.Context, s *step) {
	try, isDoubted := j.marks.Doubted(s.entry.ID, s.key())
	posts := s.change.Aspect == record.RemovedComment || s.change.Aspect == record.Merged
	if !isDoubted || !posts || j.judge(s, j.read(ctx, s)[s.site]).Status != takeback.Ready {
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(min(time.Until(try.Time.Add(landingTime)), landingTime)):
	}
}

// requestOf returns the request that a step is.
func requestOf(ctx context.Context, site login.Site, inverse aspect.Step) (*http.Request, error) {
	method, address, body := inverse.Method, site.REST()+inverse.Path, inverse.Body
	if inverse.Query != "" {
		method, address = http.MethodPost, site.GraphQL()
		body = map[string]any{"query": inverse.Query, "variables": inverse.Variables}
	}
	var text []byte
	if body != nil {
		text, _ = json.Marshal(body) // plain data
	}
	req, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(text))
	if err == nil {
		req.Header.Set("Content-Type", "application/json")
	}
	return req, err
}

// markNeedless journals that a step is over. If that fails, a rerun only judges it again.
func (j *job) markNeedless(ctx context.Context, s *step, shown takeback.Step) {
	e, wasSent := j.marks.Doubted(s.entry.ID, s.key())
	if wasSent {
		e.Outcome, e.Detail = journal.Sent, e.Detail+"; it was then read back"
	} else {
		e = journal.Entry{Outcome: journal.Undone, Action: "undo", Target: shown.Where, Detail: shown.Reason}
		e.Origin, e.UID, e.Client = j.Config.Caller.Origin(), j.Config.Caller.UID, j.Config.Caller.Client
	}
	_ = stepStore{Store: j.Config.Store, step: s}.Append(ctx, &e)
}

// send passes a step's inverse through a gate of its own.
func (j *job) send(ctx context.Context, s *step, found verdict) takeback.Step {
	req, err := requestOf(ctx, s.site, found.inverse)
	if err != nil {
		return found.With(takeback.Failed, err.Error())
	}
	req.Header.Set("Authorization", "token "+j.tokens[s.site])
	config := j.Config
	config.Store, config.Scope = stepStore{Store: config.Store, step: s}, s.widen(config.Scope)
	resp, sent, err := gate.New(config).Do(write.Read(req, []login.Site{s.site}))
	closeBody(resp)
	if sent != nil {
		found.Logged = &sent.Entry
	}
	switch {
	case sent == nil && err != nil:
		return found.With(takeback.Failed, err.Error())
	case sent == nil:
		return found.With(takeback.Failed, "its inverse is not a write")
	case sent.Refusal != nil && j.Address != nil:
		return found.With(takeback.Skipped, j.Address(sent.Refusal).Text())
	case sent.Refusal != nil:
		return found.With(takeback.Skipped, sent.Refusal.Text())
	case sent.Outcome == journal.Unknown:
		return found.With(takeback.Unknown, sent.Detail)
	case sent.Outcome != journal.Sent:
		return found.With(takeback.Failed, sent.Detail)
	}
	var warnings []string
	for _, warning := range sent.Warnings {
		warnings = append(warnings, warning.Text())
	}
	j.ownPosts(j.partsOf(sent.Entry))
	found.URL = sent.URL
	return found.With(takeback.Done, strings.Join(warnings, "\n"))
}

func closeBody(resp *http.Response) {
	if resp != nil {
		_ = resp.Body.Close()
	}
}

// widen opens, for this step's one request, the places that the journal says its writes reached. That
// stands for whatever let them through: a checkout, a grant or an approval. Whoever can write the state
// folder can forge it, so it lifts no other rule, and the gate still asks GitHub where the subject is.
func (s *step) widen(scope func() (owners.Scope, *decision.Decision)) func() (owners.Scope, *decision.Decision) {
	return func() (owners.Scope, *decision.Decision) {
		widened, broken := scope()
		for _, e := range s.entries {
			for _, place := range e.Targets() {
				if target, err := policy.ParseTarget(place); err == nil && !target.Viewer {
					widened.Policy.Allow(target.Name)
				}
			}
		}
		return widened, broken
	}
}

// A stepStore has each entry of a step say what it undoes.
type stepStore struct {
	gate.Store
	step *step
}

func (s stepStore) Append(ctx context.Context, e *journal.Entry) error {
	if e.Outcome != journal.Warned {
		e.Undoes, e.Step = journal.JoinIDs(s.step.ids()...), s.step.key()
	}
	return s.Store.Append(ctx, e)
}
