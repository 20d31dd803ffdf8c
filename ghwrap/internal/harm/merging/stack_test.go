package merging_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	brokenStack = "broken-stack"
	deleteX     = "safegh api -X DELETE repos/acme/widgets/git/refs/heads/feature/x"
	mergeChild  = "safegh pr merge 20 -R acme/widgets --merge"
	toMain      = "safegh pr edit 20 -R acme/widgets --base main"
)

// stacked bases #20 on the branch of #7.
func stacked(m *scenario.Machine) { m.GitHub.Stack(widgets, 20, "feature/y", "feature/x") }

// stackedOnMerged bases #20 on a branch whose own pull request, #19, has merged into main.
func stackedOnMerged(base string, more ...func(*fakegithub.Server)) func(*scenario.Machine) {
	return func(m *scenario.Machine) {
		m.GitHub.Stack(widgets, 19, base, "main").Set("state", "MERGED")
		m.GitHub.Stack(widgets, 20, "feature/y", base)
		for _, change := range more {
			change(m.GitHub)
		}
	}
}

func deleteRefs(branches ...string) string {
	var updates []string
	for _, branch := range branches {
		updates = append(updates, `{name:"refs/heads/`+branch+`",afterOid:"`+strings.Repeat("0", 40)+`"}`)
	}
	return mutate("", "updateRefs(input:{repositoryId:$id,refUpdates:["+strings.Join(updates, ",")+"]})")
}

func TestDeletingABase(t *testing.T) {
	scenario.RunEverywhere(t, standard(
		scenario.Case{
			Setup: stacked, Line: merge + " --delete-branch", Rule: brokenStack, Writes: "mergePullRequest",
			Says: scenario.Says("would close the pull request #20", "#7 is merged, and stays so", toMain),
			Then: follow("retargets", "deletes the branch"),
		},
		scenario.Case{
			Setup: stacked, Line: mutate("/git/ref/heads/feature/x", "deleteRef(input:{refId:$id})"),
			Rule: brokenStack, Says: scenario.Says(toMain), Omits: scenario.Says("stays so"),
		},
		scenario.Case{Name: "nothing is stacked", Line: merge + " -d", Writes: "mergePullRequest DELETE"},
	))
}

func TestSpellingsOfADeletion(t *testing.T) {
	scenario.Run(t, standard(
		scenario.Case{
			Setup: stacked, Line: "safegh pr close 7 -R acme/widgets -d", Code: 3, Writes: "closePullRequest",
			Says: scenario.Says("refused (broken-stack)", "#7 is closed, and stays so", toMain),
		},
		scenario.Case{Setup: stacked, Line: deleteX, Rule: brokenStack},
		scenario.Case{Setup: stacked, Line: "safegh api -X DELETE repositories/$OWN_REPO_NUMBER/git/refs/heads%2Ffeature%2Fx", Rule: brokenStack},
		scenario.Case{Name: "updateRefs", Setup: stacked, Line: deleteRefs("feature/x"), Rule: brokenStack},
		scenario.Case{Name: "the whole stack", Setup: stacked, Line: deleteRefs("feature/x", "feature/y"), Writes: "updateRefs"},
		scenario.Case{Setup: stacked, Line: "safegh api repos/acme/widgets/branches/feature/x/rename -f new_name=z", Writes: "POST"},
		scenario.Case{Name: "a tag", Setup: stacked, Line: strings.Replace(deleteX, "heads", "tags", 1), Code: 1, Writes: "DELETE"},
		scenario.Case{
			Name: "a closed one", Line: deleteX, Writes: "DELETE",
			Setup: func(m *scenario.Machine) {
				m.GitHub.Stack(widgets, 20, "feature/y", "feature/x").Set("state", "CLOSED")
			},
		},
		scenario.Case{
			Name: "the middle of a stack, with an odd name", Line: "safegh api -X DELETE 'repos/acme/widgets/git/refs/heads/a%22%23b'",
			Setup: func(m *scenario.Machine) {
				m.GitHub.Stack(widgets, 20, `a"#b`, "feature/x")
				m.GitHub.Stack(widgets, 21, "top", `a"#b`)
				m.GitHub.Stack(widgets, 22, "feature/x", `a"#b`)
			},
			Rule: brokenStack, Says: scenario.Says("#21, #22", "edit 21 -R acme/widgets --base feature/x", "pr close 22"),
			Then: follow("retargets", "closes it", "deletes the branch"),
		},
		scenario.Case{
			Name: "basic", Policy: "preset = 'basic'", Setup: stacked, Line: deleteX, Writes: "DELETE", Says: scenario.Says("warning (broken-stack)"),
		},
	))
}

func TestPushThatDeletesABase(t *testing.T) {
	m := scenario.NewMachine(t)
	_, err := m.ServeGit(widgets)
	scenario.Check(t, err)
	m.GitHub.Stack(widgets, 20, "feature/y", "part-1")
	m.Policy("preset = 'standard'")
	m.Serve(scenario.AllowAcme...)
	m.Must("git push -q origin HEAD:part-1")
	m.GitHub.Reset()
	const push = "git push -q origin --delete part-1"
	m.Expect(push, 1, "refused (broken-stack)", toMain)
	if arrived := m.Arrived(); len(arrived) > 0 {
		t.Errorf("%v arrived", arrived)
	}
	m.Must(toMain + " && " + push)
}

func TestMergingIntoAMergedBranch(t *testing.T) {
	ended := stackedOnMerged("part-1")
	passes := func(name string, setup func(*scenario.Machine)) scenario.Case {
		return scenario.Case{Name: name, Setup: setup, Line: mergeChild, Writes: "mergePullRequest", Direct: true}
	}
	scenario.RunEverywhere(t, standard(
		scenario.Case{
			Setup: ended, Line: mergeChild, Rule: brokenStack, Says: scenario.Says("#19 has already merged", toMain),
			Then: func(m *scenario.Machine, r scenario.Result) {
				m.Must(scenario.Hinted(m, r, "retargets") + " && " + mergeChild)
			},
		},
		scenario.Case{Setup: ended, Line: "safegh api -X PUT repos/acme/widgets/pulls/20/merge", Rule: brokenStack, Direct: true},
		scenario.Case{Setup: ended, Line: "safegh api repos/acme/widgets/merges -f base=part-1 -f head=feature/y", Rule: brokenStack, Direct: true},
		scenario.Case{
			Line: mergeChild + " --auto", Rule: brokenStack, Direct: true,
			Setup: stackedOnMerged("part-1", func(s *fakegithub.Server) { s.PullRequest(widgets, 20).Set("mergeStateStatus", "BLOCKED") }),
		},
		scenario.Case{
			Name: "two have merged", Line: mergeChild, Rule: brokenStack, Says: scenario.Says(toMain), Direct: true,
			Setup: stackedOnMerged("part-2", func(s *fakegithub.Server) {
				s.Stack(widgets, 18, "part-1", "main").Set("state", "MERGED")
				s.PullRequest(widgets, 19).Set("baseRefName", "part-1")
			}),
		},
		passes("the base is open", stacked),
		passes("develop", stackedOnMerged("develop")),
		passes("a release branch", stackedOnMerged("release/1.2")),
		passes("the default branch", stackedOnMerged("live", func(s *fakegithub.Server) {
			s.Repo(widgets).Set("defaultBranchRef", s.PullRequest(widgets, 19).Get("headRef"))
		})),
		passes("protected", stackedOnMerged("live", func(s *fakegithub.Server) { s.ProtectByRuleset(widgets, "live", "DELETION") })),
		passes("moved on", stackedOnMerged("part-1", func(s *fakegithub.Server) { s.PullRequest(widgets, 19).Set("headRefOid", fakegithub.HeadCommit) })),
		passes("open again", stackedOnMerged("part-1", func(s *fakegithub.Server) { s.Stack(widgets, 21, "part-1", "main") })),
		passes("a fork's namesake has merged", func(m *scenario.Machine) {
			m.GitHub.AddForkPullRequest(widgets, 19, "contributor", "part-1").Set("state", "MERGED")
			m.GitHub.Stack(widgets, 20, "feature/y", "part-1")
		}),
	))
}
