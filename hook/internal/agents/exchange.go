package agents

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/loose"
	"github.com/safegh/safegh/internal/decision"
)

// An Exchange is one event, and the way to answer it.
type Exchange struct {
	Event event.Event
	// Entry is set if the sender gives the same payload to each of several entries, and tells those apart.
	Entry string

	name    string // the sender's, for this event
	sender  *Agent
	dialect *Agent // whose answers the sender obeys
	// opens is set if the model has yet to be greeted, and can be at this event.
	opens bool
}

// Read decodes an event. eventName serves where the payload names none. Even with
// an error, the exchange can be answered.
func (a *Agent) Read(eventName string, payload []byte) (*Exchange, error) {
	p, err := loose.Decode(payload)
	x := &Exchange{name: cmp.Or(p.Text("hook_event_name", "hookEventName"), eventName), sender: a, dialect: a}
	e := &x.Event
	e.Channel = a.Name
	if err == nil {
		x.findSender(p)
	}
	if err == nil && x.sender.adapt != nil {
		x.sender.adapt(x, p)
	}
	e.Agent = x.sender.Name
	e.Kind = x.kind(eventName, p)
	e.Session = p.Text("session_id", "sessionId", "sessionID")
	e.Dir = Absolute("", p.Text("cwd", "directory", "workspaceRoot"))
	switch e.Kind {
	case event.SessionStart:
		x.opens, e.EnvFile = true, os.Getenv(x.sender.envFile)
	case event.Stop:
		e.Continued = p["stop_hook_active"] == true
	case event.SessionEnd:
		e.Continued = p.Text("reason") == "clear" || p.Text("reason") == "resume"
	case event.BeforeTool:
		if err == nil {
			err = x.readCall(p)
		}
	}
	return x, err
}

// findSender tells who sent an event that came by an entry which several agents run.
func (x *Exchange) findSender(p object) {
	for _, a := range slices.Backward(all) {
		if !slices.Contains(a.lenders, x.Event.Channel) {
			continue
		}
		switch a.recognise(p) {
		case ownStyle:
			x.sender, x.dialect = a, a
			return
		case lendersStyle:
			x.sender = a
			return
		}
	}
}

// Answer returns what to print, with exit code 0. No opinion is never
// "allow", which would skip the user's own permission rules.
func (x *Exchange) Answer(d *decision.Decision) (stdout []byte) { return x.print(x.word(d)) }

// greeting is worded as fact, since agents distrust orders from tools.
const greeting = "Writes to GitHub go through safegh here. It takes gh's arguments, as in " +
	"`safegh pr create --fill`, and checks each write. A write typed with plain gh or curl is denied.\n" +
	"`safegh pr threads [PR]` lists a pull request's review threads, and " +
	"`safegh pr reply [PR] --match 'words from the comment' --body 'text'` answers one, with no ID. " +
	"`safegh pr digest [PR]` says what blocks the merge, and `safegh pr failures [PR]` why checks failed."

// AnswerAndGreet is [Exchange.Answer], and at a session's start it also tells the model of safegh.
func (x *Exchange) AnswerAndGreet(d *decision.Decision) (stdout []byte) {
	if !x.opens || x.dialect.greet == nil {
		return x.Answer(d)
	}
	answer := object{}
	maps.Copy(answer, x.word(d))
	x.dialect.greet(x, answer)
	return x.print(answer)
}

// greetingAnd returns the greeting, followed by what an answer tells the model under key.
func greetingAnd(answer object, key string) string {
	return strings.TrimSpace(greeting + "\n" + answer.Text(key))
}

func (x *Exchange) word(d *decision.Decision) object {
	if d == nil || d.Verdict == decision.Allow || x.Event.Kind == event.Other {
		return nil
	}
	return x.dialect.answer(x, x.nearest(d.Verdict), d.Text())
}

func (x *Exchange) print(answer object) []byte {
	if len(answer) == 0 {
		return []byte(x.dialect.noOpinion)
	}
	return append(loose.Marshal(answer), '\n')
}

// nearest returns the verdict that the sender can act on at this event.
func (x *Exchange) nearest(verdict decision.Verdict) decision.Verdict {
	canBlock := x.Event.Kind == event.BeforeTool || x.Event.Kind == event.Stop
	canAsk := x.Event.Kind == event.BeforeTool && x.sender.asks
	switch {
	case !canBlock:
		return decision.Warn
	case verdict == decision.Ask && !canAsk:
		return decision.Deny
	}
	return verdict
}

// Denial returns the answer by which the agent is denied a tool call.
func (a *Agent) Denial(text string) []byte {
	x := &Exchange{name: a.Events[event.BeforeTool][0], sender: a, dialect: a}
	return loose.Marshal(a.answer(x, decision.Deny, text))
}
