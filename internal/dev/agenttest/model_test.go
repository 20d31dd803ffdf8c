//go:build agents

package agenttest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

type (
	object = map[string]any
	list   = []any
)

// An api is one vendor's streaming protocol, as far as a script needs it.
type api interface {
	// route is how the path of a request for a turn ends.
	route() string
	// read returns the names of the tools that a request offers, and the results
	// of the tool calls so far, oldest first.
	read(body []byte) (tools, results []string, err error)
	// call returns the events of a turn that calls a tool.
	call(id, tool string, input object) []object
	// say returns the events of a turn that ends with text.
	say(text string) []object
}

// A model has an agent run shell commands, one a turn, whatever comes of them.
// The request alone decides the turn, so that a retry gets the same answer.
type model struct {
	URL string

	t     *testing.T
	agent agent

	mu       sync.Mutex
	calls    []toolCall
	onTurn   func()
	results  []string
	requests []request
}

// A toolCall is what the model asks for in one turn.
type toolCall struct {
	tool  string
	input object
}

// A request is what an agent has sent for one turn.
type request struct {
	tools []string
	body  string
}

func startModel(t *testing.T, a agent, commands ...string) *model {
	m := &model{t: t, agent: a}
	m.Then(commands...)
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

// Results returns what the agent has told the model of each command.
func (m *model) Results() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.results
}

// Then adds commands, for the next prompt.
func (m *model) Then(commands ...string) {
	for _, command := range commands {
		m.ThenCall(toolCall{m.agent.shellTool, m.agent.shellInput(command)})
	}
}

// ThenCall adds calls of any tool.
func (m *model) ThenCall(calls ...toolCall) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls = append(m.calls, calls...)
}

// OnTurn has do called while the agent waits for each command.
func (m *model) OnTurn(do func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.onTurn = do
}

// Requests returns those that offered tools and hold text, oldest first.
func (m *model) Requests(text string) []request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.requests), func(r request) bool { return len(r.tools) == 0 || !strings.Contains(r.body, text) })
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, m.agent.api.route()) {
		m.t.Logf("the model API does not serve %s %s", r.Method, r.URL.Path)
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the agent has hung up
	}
	tools, results, err := m.agent.api.read(body)
	if err != nil {
		m.t.Errorf("reading a request to the model: %v", err)
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range m.turn(request{tools, string(body)}, results) {
		if kind, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func (m *model) turn(r request, results []string) []object {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, r)
	// Agents also ask for titles and summaries, for which they offer no shell.
	if !slices.Contains(r.tools, m.agent.shellTool) {
		m.t.Logf("a request offers no %s, only %q", m.agent.shellTool, r.tools)
		return m.agent.api.say("Review")
	}
	m.results = results
	step := len(results)
	if step >= len(m.calls) {
		return m.agent.api.say("Done.")
	}
	if m.onTurn != nil {
		m.onTurn()
	}
	return m.agent.api.call(fmt.Sprint("call_", step), m.calls[step].tool, m.calls[step].input)
}

// encode returns compact JSON with sorted keys, and no escapes that JSON does not need.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// plain returns a tool's result as it is if it is text, and else as JSON.
func plain(result any) string {
	if text, ok := result.(string); ok {
		return text
	}
	return encode(result)
}
