package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	firstSession  = "CLAUDE_CODE_SESSION_ID=night-1 "
	secondSession = "CODEX_THREAD_ID=night-2 "
	showLast      = `safegh log show "$(safegh log -L 1 --outcome sent --jq '.[].id')"`
)

func aNightsWork(m *scenario.Machine) {
	m.Must(firstSession + "safegh pr comment 7 --body 'Rebased on main.'")
	m.Must(secondSession + "safegh api -X PATCH repos/acme/widgets/issues/1 -f title=New")
	m.Expect(secondSession+"safegh api -X PATCH repos/stranger/widgets/issues/1 -f title=Mine", 3)
}

func TestLogFilters(t *testing.T) {
	m := scenario.NewMachine(t)
	aNightsWork(m)
	for flags, want := range map[string]string{
		"":                                   "refused night-2,sent night-2,sent night-1",
		"--session night-1":                  "sent night-1",
		"--session night":                    "",
		"--since 8h --outcome Refused":       "refused night-2",
		"--since 2999-01-01":                 "",
		"--outcome sent,failed --kind edit":  "sent night-2",
		"--kind merge --kind comment -L 1":   "sent night-1",
		"-R https://github.com/Acme/widgets": "sent night-2,sent night-1",
		"-R stranger/widgets --json":         "refused night-2",
	} {
		if got := m.Must("safegh log " + flags + ` --jq 'map(.outcome + " " + .session) | join(",")'`); got != want+"\n" {
			t.Errorf("%s: got %q, want %q", flags, got, want)
		}
	}
	for flags, says := range map[string]string{
		"--since soon": "8h", "--outcome done": "sent, failed", "--kind push": "comment, review", "-R a/b/c/d": "OWNER/REPO",
		"--session ''": "is empty", "--jq '.['": "--jq", "show NOSUCH": "no entry", "show": "1 arg",
	} {
		m.Expect("safegh log "+flags, 1, says)
	}
	m.Expect("safegh log --summary --session night-2", 0, "codex night-2\t1 sent, 1 refused", "  acme/widgets#1\t1 write: edit\t")
	m.Expect("safegh log --session night-1 | awk -F'\t' '{print NF, $2, $3, $4}'", 0, "6 sent addComment acme/widgets#7\n")
}

func TestLogPrintsEveryFieldOfAnOldEntry(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Write("~/.local/state/safegh/journal.jsonl", `{"version":1,"id":"A","time":"2026-01-02T03:04:05Z","outcome":"sent",`+
		`"action":"addComment","target":"a/b#1","rule":"","url":"","detail":""}`+"\n")
	m.Expect(`safegh log --jq '.[] | [.session, .agent, .dir, .branch, .change, .held, .kinds, .undoes]'`, 0, `["","","","","","",[],[]]`)
	m.Expect("safegh log show a", 0, "addComment", "no record")
}

func TestLogHasTheOriginOfTheHooksEntries(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Must(`git switch -qc topic/x; printf '{"session_id":"night-3","hook_event_name":"PreToolUse","cwd":"%s","tool_name":"Bash",` +
		`"tool_input":{"command":"gh pr close 7"}}' "$PWD" | safegh hook claude`)
	m.Expect(`safegh log --session night-3 --jq '.[] | [.agent, .dir, .branch]'`, 0, fmt.Sprintf(`["claude",%q,"topic/x"]`, m.Checkout))
}

func TestLogSummaryFitsOneScreen(t *testing.T) {
	m := scenario.NewMachine(t)
	var lines strings.Builder
	for i := range 3000 {
		line, err := json.Marshal(map[string]any{
			"id": fmt.Sprint("E", i), "time": "2026-01-02T03:04:05Z", "outcome": "sent", "kinds": []string{"comment"},
			"target": fmt.Sprint("acme/widgets#", i), "session": fmt.Sprint("s", i%30), "agent": "claude\x1b[2J",
		})
		scenario.Check(t, err)
		fmt.Fprintf(&lines, "%s\n", line)
	}
	m.Write("~/.local/state/safegh/journal.jsonl", lines.String())
	out := m.Must("safegh log --summary")
	scenario.ExpectText(t, out, "s29\t100 sent", "100 places in acme/widgets\t100 writes: comment\n", "18 earlier sessions", "Nothing waits")
	if strings.Count(out, "\n") > 30 || strings.Contains(out, "\x1b") {
		t.Errorf("the summary is too long, or is not printable:\n%q", out)
	}
	m.Expect("safegh log --summary --jq '[.sessions[].places[].writes] | add'", 0, "3000\n")
}

func TestLogSummaryCountsAHeldWriteOnce(t *testing.T) {
	m := scenario.NewMachine(t)
	const edit = secondSession + "safegh api -X PATCH repos/stranger/widgets/issues/1 -f title="
	for _, title := range []string{"Other", "Repeated", "Repeated"} {
		m.Expect(edit+title, 3, "It is held")
	}
	m.Must("safegh inbox reject " + m.Journal()[0].Held)
	m.Expect("safegh log --summary", 0, "codex night-2\t2 refused")
}

func TestLogShow(t *testing.T) {
	const edit = `safegh api -X PATCH repos/acme/widgets/issues/1 -f body=`
	scenario.RunEverywhere(t, []scenario.Case{
		{
			Name: "a comment", Before: firstSession + `safegh pr comment 7 --body $'Rebased \e[2Jon main.\nurl: none'`, Line: showLast,
			Says:  scenario.Says("session:\tnight-1", "#issuecomment-", "body:\n  Rebased \uFFFD[2Jon main.\n  url: none\n"),
			Omits: scenario.Says("\x1b"),
		},
		{
			Name: "an edit", Before: edit + `$'Stays.\nOld line.' && ` + edit + `$'Stays.\nNew line.'`, Line: "CLICOLOR_FORCE=1 " + showLast + " | cat -v",
			Says: scenario.Says(" Stays.\n^[[31m-Old line.^[[0m\n^[[32m+New line.^[[0m\n"),
		},
		{
			Name: "the change and the link", Before: "safegh issue edit 1 --title New", Line: `safegh log --jq '.[] | .change, .url'`,
			Says: scenario.Says(`→ "New"`, "https://github.com/acme/widgets/issues/1"),
		},
		{Name: "an unknown ID", Line: "safegh log show ../x", Code: 1, Says: scenario.Says("no entry")},
		{
			Name: "what waits", Before: secondSession + "safegh api -X PATCH repos/stranger/widgets/issues/1 -f title=Mine; true",
			Line: "safegh log --summary; safegh log --summary --session other",
			Says: scenario.Says("codex night-2\t1 refused", "Waiting in safegh inbox: 1 write", "stranger/widgets", "Nothing waits"),
		},
	})
}

func TestLogShowGivesAClientOnlyItsOwnWrites(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Serve(scenario.AllowAcme...)
	m.Must("gh pr comment 7 --body 'From plain gh.'")
	id := m.BrokersJournal()[0].ID
	m.Expect("safegh log show "+id, 0, "From plain gh.")

	// The same entry, as if another user had made it.
	m.AsBroker(`cd ~/.local/state/safegh && tail -1 journal.jsonl | sed 's/"uid":[0-9]*/"uid":4242/' >line && cat line >>journal.jsonl`)
	m.Expect("safegh log show "+id, 1, "no entry")
}
