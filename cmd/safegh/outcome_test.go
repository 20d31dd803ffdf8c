package main_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/journal"
)

func (m *machine) journal() (entries []journal.Entry) {
	m.t.Helper()
	check(m.t, json.Unmarshal([]byte(m.must("safegh log --json")), &entries))
	return entries
}

// logged checks the outcomes in the journal, oldest first.
func logged(want string) func(*machine, result) {
	return func(m *machine, _ result) {
		got := ""
		for _, e := range m.journal() {
			got = strings.TrimSpace(string(e.Outcome) + " " + got)
		}
		if got != want {
			m.t.Errorf("the journal says %q, want %q", got, want)
		}
	}
}

func TestOutcomes(t *testing.T) {
	checkShows := func(text string) func(*machine, result) {
		return func(m *machine, r result) {
			logged("unknown")(m, r)
			if out := m.must(hinted(m, r, "whether it did")); !strings.Contains(out, text) {
				m.t.Errorf("the suggested check does not show %q:\n%s", text, out)
			}
		}
	}
	const upload = "/assets"
	runEverywhere(t, []scenario{
		{name: "comment stored, then 502", faults: faults(fakegithub.Fault{Query: "addComment", After: true, Status: 502}), line: comment, code: 5, writes: "addComment", then: checkShows("Rebased on main.")},
		{name: "merged, then 502", faults: faults(fakegithub.Fault{Query: "mergePullRequest", After: true, Status: 502}), line: "safegh pr merge 7 --merge", code: 5, writes: "mergePullRequest", then: checkShows("MERGED")},
		{name: "connection lost", faults: faults(fakegithub.Fault{Path: "/comments", Method: "POST", After: true, Drop: true}), line: "safegh api repos/acme/widgets/issues/1/comments -f body=Thanks -H 'Idempotency-Key: 1'", code: 5, writes: "POST", then: checkShows("Thanks")},
		{name: "301", faults: faults(fakegithub.Fault{Method: "PATCH", Location: "https://api.github.com/repos/acme/widgets/issues/2"}), line: "safegh api -X PATCH repos/acme/widgets/issues/1 -f title=Crash", code: 1, says: says("301"), then: logged("failed")},
		{name: "FORBIDDEN", faults: faults(fakegithub.Fault{Query: "addComment", GraphQLError: "FORBIDDEN"}), line: comment, code: 1, then: logged("failed")},
		{name: "FORBIDDEN that gh overlooks", before: seeOwn, faults: faults(fakegithub.Fault{Query: "addComment", GraphQLError: "FORBIDDEN"}), line: `safegh api /graphql -f query="$COMMENT" -f variables[body]=Thanks -f variables[id]=$OWN_PR`, code: 1, says: says("failed: FORBIDDEN")},
		{name: "rate limit", faults: faults(fakegithub.Fault{Query: "addComment", RateLimit: fakegithub.Secondary}), line: comment, code: 1, says: says("rate limit")},
		{name: "a retry succeeds", faults: faults(fakegithub.Fault{Path: upload, Status: 502}), line: "safegh release upload v1.0.0 README.md", writes: "POST", then: logged("unknown sent")},
		{name: "no retry succeeds", faults: faults(fakegithub.Fault{Path: upload, Status: 502, Times: fakegithub.Always}), line: "safegh release create v2 README.md --notes Notes", code: 5, writes: "POST DELETE"},
		{name: "a branch that is already gone", faults: faults(fakegithub.Fault{Method: "DELETE", Status: 422, Body: `{"message":"Reference does not exist"}`}), line: "safegh pr merge 7 -R acme/widgets --squash -d", writes: "mergePullRequest"},
		{
			name: "a refusal that gh could swallow", setup: func(m *machine) { m.GitHub.PullRequest("acme/widgets", 7).Set("headRefName", "release") },
			line: "safegh pr merge 7 -R acme/widgets --squash -d", rule: "admin-action", writes: "mergePullRequest",
			says: says("were made:\n  mergePullRequest on acme/widgets#7"),
		},
		{
			name: "clean-up after a refusal", line: "safegh release create v2 README.md --notes Notes", rule: "foreign-owner", writes: "POST DELETE",
			faults: faults(fakegithub.Fault{Path: upload, Status: 307, Times: fakegithub.Always, Location: "https://uploads.github.com/repos/stranger/widgets/releases/1/assets"}),
		},
		{name: "concurrent mutations", line: "safegh issue edit 1 2 --title Renamed --add-label enhancement", writes: "updateIssue updateIssue addLabelsToLabelable addLabelsToLabelable", then: logged("sent sent sent sent")},
	})
}

func TestDryRun(t *testing.T) {
	onlyTheReport := func(m *machine, r result) {
		if r.stderr != "" || !strings.HasPrefix(r.stdout, "dry run:") || strings.Count(r.stdout, "verdict: allow") != 1 {
			m.t.Error("the output is not one report and nothing else")
		}
	}
	runEverywhere(t, []scenario{
		{line: "safegh --dry-run pr comment 7 --body Thanks", says: says("addComment", "target:  acme/widgets#7", "verdict: allow", "Thanks"), then: logged("")},
		{line: "safegh --dry-run label create urgent -R acme/moved", rule: "foreign-owner", says: says("target:  stranger/moved", "verdict: refused (foreign-owner)")},
		{line: "safegh --dry-run release create v2 README.md --notes Notes", says: says("POST /repos/acme/widgets/releases")},
		{line: "safegh --dry-run pr comment 7 --body Thanks", then: onlyTheReport},
		{line: "safegh --dry-run api repos/acme/widgets/issues -f title=Crash", then: onlyTheReport},
		{line: "safegh --dry-run issue edit 1 2 --title Renamed --add-label enhancement", then: onlyTheReport},
		{line: "safegh --dry-run release upload v1.0.0 README.md", then: onlyTheReport},
		{line: "safegh --dry-run pr comment 7 --body placeholder", rule: "bad-body", omits: says("GraphQL:")},
		{name: "an extension runs to its end", setup: extension(`gh pr comment 7 --body Thanks || echo carried on`), line: "safegh --dry-run try", says: says("carried on", "verdict: allow")},
		{line: "safegh --dry-run pr view 7", says: says("Cache widgets", "made no write")},
		{line: "safegh --dry-run pr reply --match 'nil deref' --body Guarded --resolve", says: says("widget.go:42", "addPullRequestReviewThreadReply", "verdict: allow")},
		{line: "safegh --dry-run revoke", code: 1},
		{
			name: "it does not push", says: says("skipped git push"),
			setup: func(m *machine) {
				bare, err := m.AcceptPushes()
				check(m.t, err)
				m.setenv("BARE", bare)
				m.write("~/.local/share/gh/extensions/gh-ship/gh-ship", "#!/bin/sh\ngit -c a.b=c push origin HEAD:shipped\n")
			},
			line: `safegh --dry-run ship && ! git -C "$BARE" rev-parse -q --verify shipped && safegh ship && git -C "$BARE" rev-parse -q --verify shipped`,
		},
	})
}

func TestLog(t *testing.T) {
	m := newMachine(t)
	if out := m.must("safegh log --json"); out != "[]\n" {
		t.Errorf("an empty journal is %q", out)
	}
	url := strings.TrimSpace(m.must(comment))
	m.run(comment + " -R stranger/widgets")
	m.run(`safegh pr comment 7 --body "$(gh auth token)"`)

	entries := m.journal()
	if len(entries) != 3 {
		t.Fatalf("%d entries: %v", len(entries), entries)
	}
	if e := entries[2]; e.Outcome != journal.Sent || e.Action != "addComment" || e.Target != "acme/widgets#7" || e.URL != url || e.Time.IsZero() {
		t.Errorf("the write is %+v", e)
	}
	if e := entries[1]; e.Outcome != journal.Refused || e.Rule != "foreign-owner" || e.Target != "stranger/widgets#7" {
		t.Errorf("the refusal is %+v", e)
	}
	if out := m.must("safegh log --limit 1"); strings.Count(out, "\n") != 1 || !strings.Contains(out, "bad-body") {
		t.Errorf("the newest line is %q", out)
	}
	m.must(`! grep -r "$(gh auth token)" ~/.local/state/safegh && [ -n "$(find ~/.local/state/safegh -prune -perm 700)" ]`)
}
