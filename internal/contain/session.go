package contain

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/go-units"

	"github.com/safegh/safegh/internal/agentenv"
)

// marker is the variable by which a process shows its session, even once its parent has gone.
const marker = "SAFEGH_RUN"

// A session is one of an agent's. It lives as long as the process that owns it.
type session struct {
	key   string // a hash of the agent's name for it, fit for a unit's name
	owner int
	start uint64 // of the owner, which tells it from a later process with its number
}

func (s session) String() string { return fmt.Sprintf("%s_%d_%d", s.key, s.owner, s.start) }

func parseSession(text string) (s session, ok bool) {
	_, err := fmt.Sscanf(strings.ReplaceAll(text, "_", " "), "%s %d %d", &s.key, &s.owner, &s.start)
	return s, err == nil
}

func keyOf(id string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(id))) }

func (s session) isLive() bool {
	p, err := findProcess(s.owner)
	return err == nil && p.start == s.start && !p.ended
}

func ownedBy(id string, pid int) session {
	owner, _ := findProcess(pid) // one that is gone has no start, and its session has ended
	return session{keyOf(cmp.Or(id, fmt.Sprint(pid, " ", owner.start))), pid, owner.start}
}

// currentSession returns the agent's if the environment names one, or else that
// of a run around this one. Failing both, the command is taken for the agent.
func currentSession() session {
	if agent := agentenv.Current(); agent.Session != "" {
		return ownedBy(agent.Session, agentProcess(agent))
	}
	if outer, ok := parseSession(os.Getenv(marker)); ok {
		return outer
	}
	return ownedBy("", cmp.Or(namedAgent(), os.Getpid()))
}

func namedAgent() int {
	pid, _ := strconv.Atoi(cmp.Or(os.Getenv("CLAUDE_PID"), os.Getenv("OPENCODE_PID")))
	return pid
}

// agentProcess returns the one that set the session's variable: the nearest ancestor that did not inherit it.
func agentProcess(agent agentenv.Agent) int {
	if pid, err := strconv.Atoi(os.Getenv("CLAUDE_PID")); err == nil && agent.Name == agentenv.Claude {
		return pid
	}
	if outer, ok := parseSession(os.Getenv(marker)); ok && outer.key == keyOf(agent.Session) {
		return outer.owner
	}
	pid := os.Getppid()
	for slices.Contains(environment(pid), agent.SessionVariable+"="+agent.Session) {
		p, err := findProcess(pid)
		if err != nil || p.parent <= 1 {
			break
		}
		pid = p.parent
	}
	return pid
}

// A process is one of the user's.
type process struct {
	pid, parent int
	start       uint64
	name        string
	ended       bool // and not yet reaped
}

func size(bytes uint64) string { return units.BytesSize(float64(bytes)) }
