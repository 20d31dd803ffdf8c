package undo_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first random session")
	seedCount = flag.Uint64("sessions", 4, "how many random sessions to take back")
)

const (
	writesBeforeSession = 60
	writesInSession     = 25
)

func TestUndoingARandomSessionRestoresTheState(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Logf("repeat with -seed %d -sessions 1", seed)
			undoRandomSession(scenario.NewMachine(t), seed)
		})
	}
}

func undoRandomSession(m *scenario.Machine, seed uint64) {
	const undo = "safegh undo --session random --yes"
	p := newPlayground(m.T, m.GitHub, rand.New(rand.NewPCG(seed, 0)))
	for range writesBeforeSession {
		p.direct(oneOf(p, p.writes()...))
	}
	m.Setenv("GH_TOKEN", fakegithub.FullToken)
	m.Setenv("CLAUDE_CODE_SESSION_ID", "random")
	m.Must(readIDs)

	before := p.state()
	for range writesInSession {
		playRandomWrite(m, p)
	}
	if maps.Equal(before, p.state()) {
		m.T.Fatal("the session changed nothing")
	}

	if r := m.Run(undo); r.Code != 0 {
		m.T.Errorf("%s: %s", undo, r)
	} else {
		m.T.Log(r)
	}
	for _, difference := range stateDifferences(before, p.state()) {
		m.T.Error(difference)
	}

	m.GitHub.Reset()
	if r := m.Run(undo); len(m.GitHub.Writes()) > 0 {
		m.T.Errorf("a second undo sent %v: %s", m.Arrived(), r)
	}
}

// playRandomWrite sends one write through safegh. GitHub may turn it down, as it does the removal of a label that is not there.
func playRandomWrite(m *scenario.Machine, p *playground) {
	write, before := oneOf(p, p.writes()...), p.state()
	if strings.Contains(write.body, `"refId"`) { // the ref may be newer than the IDs that safegh has seen
		m.Must(readIDs)
	}
	r := m.Run(write.line())
	m.T.Logf("%s %s %s: exit %d, %q", write.method, write.path, write.body, r.Code, stateDifferences(before, p.state()))
	if r.Code > 1 {
		m.T.Errorf("safegh did not send it: %s", r)
	}
}

func stateDifferences(before, after map[string]string) (differences []string) {
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if before[key] != after[key] {
			differences = append(differences, fmt.Sprintf("%s was %s and is %s", key, before[key], after[key]))
		}
	}
	return differences
}
