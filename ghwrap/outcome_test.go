package ghwrap_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/journal"
)

func TestOutcomes(t *testing.T) {
	checkShows := func(text string) func(*scenario.Machine, scenario.Result) {
		return func(m *scenario.Machine, r scenario.Result) {
			scenario.Logged("unknown")(m, r)
			if out := m.Must(scenario.Hinted(m, r, "whether it did")); !strings.Contains(out, text) {
				m.T.Errorf("the suggested check does not show %q:\n%s", text, out)
			}
		}
	}
	const upload = "/assets"
	scenario.RunEverywhere(t, []scenario.Case{
		{
			Name:   "comment stored, then 502",
			Faults: scenario.Faults(fakegithub.Fault{Query: "addComment", After: true, Status: 502}),
			Line:   scenario.Comment,
			Code:   5,
			Writes: "addComment",
			Then:   checkShows("Rebased on main."),
		},
		{
			Name:   "merged, then 502",
			Faults: scenario.Faults(fakegithub.Fault{Query: "mergePullRequest", After: true, Status: 502}),
			Line:   "safegh pr merge 7 --merge",
			Code:   5,
			Writes: "mergePullRequest",
			Then:   checkShows("MERGED"),
		},
		{
			Name:   "connection lost",
			Faults: scenario.Faults(fakegithub.Fault{Path: "/comments", Method: "POST", After: true, Drop: true}),
			Line:   "safegh api repos/acme/widgets/issues/1/comments -f body=Thanks -H 'Idempotency-Key: 1'",
			Code:   5,
			Writes: "POST",
			Then:   checkShows("Thanks"),
		},
		{
			Name:   "301",
			Faults: scenario.Faults(fakegithub.Fault{Method: "PATCH", Location: "https://api.github.com/repos/acme/widgets/issues/2"}),
			Line:   "safegh api -X PATCH repos/acme/widgets/issues/1 -f title=Crash",
			Code:   1,
			Says:   scenario.Says("301"),
			Then:   scenario.Logged("failed"),
		},
		{
			Name:   "FORBIDDEN",
			Faults: scenario.Faults(fakegithub.Fault{Query: "addComment", GraphQLError: "FORBIDDEN"}),
			Line:   scenario.Comment,
			Code:   1,
			Then:   scenario.Logged("failed"),
		},
		{
			Name:   "FORBIDDEN that gh overlooks",
			Before: scenario.SeeOwn,
			Faults: scenario.Faults(fakegithub.Fault{Query: "addComment", GraphQLError: "FORBIDDEN"}),
			Line:   `safegh api /graphql -f query="$COMMENT" -f variables[body]=Thanks -f variables[id]=$OWN_PR`,
			Code:   1,
			Says:   scenario.Says("failed: FORBIDDEN"),
		},
		{
			Name:   "rate limit",
			Faults: scenario.Faults(fakegithub.Fault{Query: "addComment", RateLimit: fakegithub.Secondary}),
			Line:   scenario.Comment,
			Code:   1,
			Says:   scenario.Says("rate limit"),
		},
		{
			Name:   "a retry succeeds",
			Faults: scenario.Faults(fakegithub.Fault{Path: upload, Status: 502}),
			Line:   "safegh release upload v1.0.0 README.md",
			Writes: "POST",
			Then:   scenario.Logged("unknown sent"),
		},
		{
			Name:   "no retry succeeds",
			Faults: scenario.Faults(fakegithub.Fault{Path: upload, Status: 502, Times: fakegithub.Always}),
			Line:   "safegh release create v2 README.md --notes Notes",
			Code:   5,
			Writes: "POST DELETE",
		},
		{
			Name:   "a branch that is already gone",
			Faults: scenario.Faults(fakegithub.Fault{Method: "DELETE", Status: 422, Body: `{"message":"Reference does not exist"}`}),
			Line:   "safegh pr merge 7 -R acme/widgets --squash -d",
			Writes: "mergePullRequest",
		},
		{
			Name: "a refusal that gh could swallow", Setup: func(m *scenario.Machine) { m.GitHub.PullRequest("acme/widgets", 7).Set("headRefName", "release") },
			Line: "safegh pr merge 7 -R acme/widgets --squash -d", Rule: "admin-action", Writes: "mergePullRequest",
			Says: scenario.Says("were made:\n  mergePullRequest on acme/widgets#7"),
		},
		{
			Name: "clean-up after a refusal", Line: "safegh release create v2 README.md --notes Notes", Rule: "foreign-owner", Writes: "POST DELETE",
			Faults: scenario.Faults(fakegithub.Fault{
				Path:     upload,
				Status:   307,
				Times:    fakegithub.Always,
				Location: "https://uploads.github.com/repos/stranger/widgets/releases/1/assets",
			}),
		},
		{
			Name:   "concurrent mutations",
			Line:   "safegh issue edit 1 2 --title Renamed --add-label enhancement",
			Writes: "updateIssue updateIssue addLabelsToLabelable addLabelsToLabelable",
			Then:   scenario.Logged("sent sent sent sent"),
		},
	})
}

func TestDryRun(t *testing.T) {
	onlyTheReport := func(m *scenario.Machine, r scenario.Result) {
		if r.Stderr != "" || !strings.HasPrefix(r.Stdout, "dry run:") || strings.Count(r.Stdout, "verdict: allow") != 1 {
			m.T.Error("the output is not one report and nothing else")
		}
	}
	scenario.RunEverywhere(t, []scenario.Case{
		{
			Line: "safegh --dry-run pr comment 7 --body Thanks",
			Says: scenario.Says("addComment", "target:  acme/widgets#7", "verdict: allow", "Thanks"),
			Then: scenario.Logged(""),
		},
		{
			Line: "safegh --dry-run label create urgent -R acme/moved",
			Rule: "foreign-owner",
			Says: scenario.Says("target:  stranger/moved", "verdict: refused (foreign-owner)"),
		},
		{Line: "safegh --dry-run release create v2 README.md --notes Notes", Says: scenario.Says("POST /repos/acme/widgets/releases")},
		{Line: "safegh --dry-run pr comment 7 --body Thanks", Then: onlyTheReport},
		{Line: "safegh --dry-run api repos/acme/widgets/issues -f title=Crash", Then: onlyTheReport},
		{Line: "safegh --dry-run issue edit 1 2 --title Renamed --add-label enhancement", Then: onlyTheReport},
		{Line: "safegh --dry-run release upload v1.0.0 README.md", Then: onlyTheReport},
		{Line: "safegh --dry-run pr comment 7 --body placeholder", Rule: "bad-body", Omits: scenario.Says("GraphQL:")},
		{
			Name:  "an extension runs to its end",
			Setup: scenario.Extension(`gh pr comment 7 --body Thanks || echo carried on`),
			Line:  "safegh --dry-run try",
			Says:  scenario.Says("carried on", "verdict: allow"),
		},
		{Line: "safegh --dry-run pr view 7", Says: scenario.Says("Cache widgets", "made no write")},
		{
			Line: "safegh --dry-run pr reply --match 'nil deref' --body Guarded --resolve",
			Says: scenario.Says("widget.go:42", "addPullRequestReviewThreadReply", "verdict: allow"),
		},
		{Line: "safegh --dry-run revoke", Code: 1},
		{
			Name: "it does not push", Says: scenario.Says("skipped git push"),
			Setup: func(m *scenario.Machine) {
				bare, err := m.AcceptPushes()
				scenario.Check(m.T, err)
				m.Setenv("BARE", bare)
				m.Write("~/.local/share/gh/extensions/gh-ship/gh-ship", "#!/bin/sh\ngit -c a.b=c push origin HEAD:shipped\n")
			},
			Line: `safegh --dry-run ship && ! git -C "$BARE" rev-parse -q --verify shipped && safegh ship && git -C "$BARE" rev-parse -q --verify shipped`,
		},
	})
}

func TestLog(t *testing.T) {
	m := scenario.NewMachine(t)
	if out := m.Must("safegh log --json"); out != "[]\n" {
		t.Errorf("an empty journal is %q", out)
	}
	url := strings.TrimSpace(m.Must(scenario.Comment))
	m.Run(scenario.Comment + " -R stranger/widgets")
	m.Run(`safegh pr comment 7 --body "$(gh auth token)"`)

	entries := m.Journal()
	if len(entries) != 3 {
		t.Fatalf("%d entries: %v", len(entries), entries)
	}
	e := entries[2]
	described := e.Action == "addComment" && e.Target == "acme/widgets#7" && e.URL == url
	if e.Outcome != journal.Sent || !described || e.Time.IsZero() {
		t.Errorf("the write is %+v", e)
	}
	if e := entries[1]; e.Outcome != journal.Refused || e.Rule != "foreign-owner" || e.Target != "stranger/widgets#7" {
		t.Errorf("the refusal is %+v", e)
	}
	if out := m.Must("safegh log --limit 1"); strings.Count(out, "\n") != 1 || !strings.Contains(out, "bad-body") {
		t.Errorf("the newest line is %q", out)
	}
	m.Must(`! grep -r "$(gh auth token)" ~/.local/state/safegh && [ -n "$(find ~/.local/state/safegh -prune -perm 700)" ]`)
}

func TestOnlyTheSameWriteIsARetry(t *testing.T) {
	const label = "gh api repos/acme/widgets/labels -f name="
	lost := scenario.Faults(fakegithub.Fault{Method: "POST", Path: "/labels", Status: 502})
	uploadLost := scenario.Faults(fakegithub.Fault{Path: "/assets", Status: 502})
	upload := func(last string) string {
		return "{ head -c 400000 /dev/zero; echo " + last + "; } >f; " +
			"gh api https://uploads.github.com/repos/acme/widgets/releases/$RELEASE/assets?name=f --input f; "
	}
	uploads := func(first, second string) func(*scenario.Machine) {
		return func(m *scenario.Machine) {
			m.Setenv("RELEASE", strconv.FormatInt(m.GitHub.Repo("acme/widgets").List("releases")[0].DatabaseID, 10))
			scenario.Extension(upload(first) + upload(second))(m)
		}
	}
	scenario.Run(t, []scenario.Case{
		{Name: "another label", Setup: scenario.Extension(label + "a; " + label + "b"), Faults: lost, Line: "safegh try", Code: 5, Writes: "POST"},
		{Name: "the same label", Setup: scenario.Extension(label + "a; " + label + "a"), Faults: lost, Line: "safegh try", Writes: "POST"},
		{Name: "another upload", Setup: uploads("a", "b"), Faults: uploadLost, Line: "safegh try", Code: 5, Writes: "POST"},
		{Name: "the same upload", Setup: uploads("a", "a"), Faults: uploadLost, Line: "safegh try", Writes: "POST"},
	})
}
