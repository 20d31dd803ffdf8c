package runner

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
)

// runVariable names the folder of the [Standing] door that a process runs behind.
const runVariable = "SAFEGH_GATE"

// A wayOut is what a safegh needs in order to check its writes in the door's place.
type wayOut struct {
	Dir     string   `json:"dir"`
	Changes []change `json:"changes"`
}

// A change is a variable that the run has set.
type change struct {
	Name    string  `json:"name"`
	Inside  string  `json:"inside"`
	Outside *string `json:"outside"` // null if it was not set
}

func wayOutHandler(dir string, env []string) http.Handler {
	way := wayOut{Dir: dir}
	for _, variable := range env {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "GIT_") { // a git that gh starts has no other gate, so it stays behind the door
			continue
		}
		c := change{Name: name, Inside: valueIn(env, name)}
		if value, set := os.LookupEnv(name); set {
			c.Outside = &value
		}
		way.Changes = append(way.Changes, c)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(way) // the client may be gone
	})
}

// StepOut takes this process from behind a [Standing] door, so that its own gate is the only one on its writes.
// It returns the folder that gives the run its scope, or "" if there is no run. If the door does not answer,
// the process stays behind it, and so reaches nothing.
//
// It must come before gh's configuration or a proxy variable is read, since each is read only once.
func StepOut() (dir string) {
	folder := os.Getenv(runVariable)
	if folder == "" {
		return ""
	}
	var way wayOut
	answer, err := askRun(folder, nil)
	if err != nil || json.Unmarshal(answer, &way) != nil {
		return ""
	}
	for _, c := range way.Changes {
		switch {
		case os.Getenv(c.Name) != c.Inside: // the command has set its own
		case c.Outside == nil:
			_ = os.Unsetenv(c.Name)
		default:
			_ = os.Setenv(c.Name, *c.Outside)
		}
	}
	return way.Dir
}
