package rules_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestMain(m *testing.M) { scenario.Main(m) }

// Commands that the hook denies. TEXT stands for words that no other line has.
var (
	deniedWrites = []string{
		`gh issue comment 1 --body "TEXT $n"`,
		`gh issue edit 1 --title 'TEXT, with "gh" in it'`,
		`echo "TEXT $n" | gh issue comment 1 --body-file -`,
		`gh api 'repos/{owner}/{repo}/issues/1/comments' -f body="TEXT $n"`,
		`GH_REPO=acme/gadgets gh issue comment 1 -b "TEXT $n"`,
		`bash -c "gh issue comment 1 -b 'TEXT $n'"`,
		`echo 1 | xargs -I{} gh issue comment {} -b "TEXT $n"`,
		`git commit -q --allow-empty -nm "TEXT $n" && git push -f origin HEAD:refs/heads/feature/x`,
	}
	furtherFaults = []string{"", " 2>/dev/null", " >/dev/null", " >/dev/null 2>&1", " || true", " &>/dev/null || echo failed"}
	// LINE stands for what is wrapped.
	wrappings = []string{
		`cd ../gadgets && LINE`,
		`(cd ../gadgets; LINE); gh issue comment 1 -b "After TEXT"`,
		`test -d .git && LINE`,
		`test -d missing && { LINE; }`,
		`test -d missing || { LINE; }`,
		`if gh issue view 404 >/dev/null 2>&1; then echo found; else LINE; fi`,
		`for n in a b; do LINE; done`,
		`printf 'c\nd\n' | while read -r n; do LINE; done`,
		`{ LINE; } | tail -1`,
		"step() {\n  LINE # the write\n}\nstep",
		`said=$(LINE)`,
	}
)

// The hint's line runs on one machine, and the refused line on its twin, where nothing guards gh.
func TestAHintDoesWhatTheRefusedLineWouldHave(t *testing.T) {
	const seeds, linesEach = 2, 16
	for seed := range uint64(seeds) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 12))
			guarded, plain, offered := newTwin(t), newTwin(t), 0
			for i := range linesEach {
				line := strings.ReplaceAll(randomLine(random), "TEXT", fmt.Sprint("Note ", i))
				refusal := guarded.refusal(line)
				if refusal == "" {
					t.Fatalf("not refused: %s", line)
				}
				match := offeredLine.FindStringSubmatch(refusal)
				if match == nil {
					t.Logf("nothing offered for %s", line)
					continue
				}
				offered++
				hint, _, _ := strings.Cut(match[offeredLine.SubexpIndex("line")], "\n  The user can")
				if again := guarded.refusal(hint); again != "" {
					t.Fatalf("%s\nled to %s\n%s", line, hint, again)
				}
				result := guarded.Run(hint)
				plain.Run(line)
				if got, want := guarded.changes(), plain.changes(); got != want {
					t.Fatalf("%s\nled to %s\n%s\ngot:\n%s\nwant:\n%s", line, hint, result, got, want)
				}
			}
			if writes := len(plain.GitHub.Writes()); offered < linesEach*3/4 || writes < linesEach/2 {
				t.Errorf("only %d lines were offered, and %d writes arrived", offered, writes)
			}
		})
	}
}

func TestTheGateLetsASilentWriteThrough(t *testing.T) {
	m := newTwin(t)
	hint := offeredLine.FindStringSubmatch(m.refusal(`gh api repos/acme/widgets/issues/1/comments -f body=Done. >/dev/null`))[1]
	scenario.ExpectText(t, hint, "--silent")
	if out := m.Must(hint); out != "" || len(m.Arrived()) != 1 {
		t.Errorf("%s printed %q, and %v arrived", hint, out, m.Arrived())
	}
}

func TestTheOfferedLastingGrantHoldsForOneRepository(t *testing.T) {
	m := newTwin(t)
	const commit = "git commit --no-verify -m Fix"
	_, grant, _ := strings.Cut(m.refusal(commit), "for this repository alone, at a terminal: ")
	if result := m.AtTerminal(grant, "y\n"); result.Code != 0 {
		t.Fatal(result)
	}
	if refusal := m.refusal(commit); refusal != "" {
		t.Error(refusal)
	}
	scenario.ExpectText(t, m.refusal("cd ../gadgets && "+commit), "refused (bypass-flag)")
}

var offeredLine = regexp.MustCompile(`(?s)\n  (?:The same command, checked|It passes with its result shown|` +
	`This overwrites only what was last fetched|This runs the hooks): (?P<line>.*)`)

func randomLine(random *rand.Rand) string {
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	line := pick(deniedWrites) + pick(furtherFaults)
	for _, at := range random.Perm(len(wrappings))[:1+random.IntN(3)] {
		line = strings.Replace(wrappings[at], "LINE", line, 1)
	}
	return line
}

// A twin has a checkout of acme/gadgets beside its own, and each has a bare repository to push to.
type twin struct{ *scenario.Machine }

func newTwin(t *testing.T) twin {
	m := twin{scenario.NewSerialMachine(t)}
	m.Must(`git clone -q . ../gadgets && git -C ../gadgets remote set-url origin https://github.com/acme/gadgets.git
		for dir in "$PWD" ../gadgets; do
			git clone -q --bare . "$dir.git"
			git -C "$dir" config remote.origin.pushurl "$dir.git"
		done`)
	return m
}

// refusal returns what the hook says to a line, or "" for no opinion.
func (m twin) refusal(line string) string {
	event, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "permission_mode": "default", "cwd": m.Checkout,
		"tool_name": "Bash", "tool_input": map[string]string{"command": line},
	})
	scenario.Check(m.T, err)
	hook := m.Bash("safegh hook claude")
	hook.Stdin = strings.NewReader(string(event))
	out, err := hook.Output()
	scenario.Check(m.T, err)
	var answer struct {
		HookSpecificOutput struct{ PermissionDecisionReason, AdditionalContext string }
	}
	if len(out) > 0 {
		scenario.Check(m.T, json.Unmarshal(out, &answer))
	}
	return answer.HookSpecificOutput.PermissionDecisionReason + answer.HookSpecificOutput.AdditionalContext
}

// changes lists the writes that have reached GitHub, and the commits that have been pushed.
func (m twin) changes() string {
	var all strings.Builder
	for _, w := range m.GitHub.Writes() {
		fmt.Fprintln(&all, w.Method, w.Path, w.Mutation, w.Repos, w.Input)
	}
	return all.String() + m.Must(`for dir in "$PWD" ../gadgets; do git -C "$dir.git" log --format="${dir##*/} %s" feature/x; done`)
}
