package manual_test

import (
	"regexp"
	"strings"

	"github.com/safegh/safegh/internal/dev/scenario"
)

// heldID stands in the manual for the ID of the write that was held last.
const heldID = "K7QW2M4D"

var heldAs = regexp.MustCompile(`(?:It is held as|Waiting in safegh inbox.*\n) +(?P<id>\w+)`)

// runWithHeldID runs a line with the real ID in place of [heldID], and returns its output with the reverse.
func runWithHeldID(m *scenario.Machine, line string) string {
	ids := []string{}
	if strings.Contains(line, heldID) {
		ids = append(ids, lastHeld(m))
		line = strings.ReplaceAll(line, heldID, ids[0])
	}
	got := m.Run(line).Stdout
	for _, match := range heldAs.FindAllStringSubmatch(got, -1) {
		ids = append(ids, match[heldAs.SubexpIndex("id")])
	}
	for _, id := range ids {
		got = strings.ReplaceAll(got, id, heldID)
	}
	return got
}

func lastHeld(m *scenario.Machine) string {
	for _, e := range m.Journal() {
		if e.Held != "" {
			return e.Held
		}
	}
	m.T.Fatal("no write has been held")
	return ""
}

func afterAStoppedApproval(m *scenario.Machine) {
	m.Expect("safegh pr merge 7 --squash -R stranger/widgets", 3)
	m.GitHub.Push("stranger/widgets", 7, "5d41402abc4b2a76b9719d911017c592ae5f0c3e")
	m.AtTerminal("safegh inbox approve "+lastHeld(m), "y\n")
}
