package hook_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

func TestPushAfterMerge(t *testing.T) {
	const widgets = "acme/widgets"
	p := newPlace(t)
	p.policy("preset = 'standard'")
	expect := func(warns bool, lines ...string) {
		t.Helper()
		for _, line := range lines {
			a := p.tool("Bash", object{"command": line})
			warned := strings.HasPrefix(a.text, "safegh: warning (broken-stack): ") && strings.Contains(a.text, "has already merged")
			if warned != warns || (!warns && a != answer{}) {
				t.Errorf("%s: got %+v", line, a)
			}
		}
	}

	expect(false, "git push")
	p.GitHub.PullRequest(widgets, 7).Set("state", "MERGED")
	expect(true, "git push", "git commit -m x && git push -u origin HEAD", "git push origin main:feature/x", "git push --force-with-lease")
	expect(false, "git push origin :feature/x", "git push origin HEAD:other", "git switch -c other && git push")

	p.GitHub.DeleteBranch(widgets, "feature/x")
	p.GitHub.AddForkPullRequest(widgets, 20, "contributor", "feature/x")
	expect(true, "git push")
	p.GitHub.AddPullRequest(widgets, 21, "feature/x")
	expect(false, "git push")

	p.GitHub.AddPullRequest(widgets, 22, "develop").Set("state", "MERGED")
	p.GitHub.AddPullRequest(widgets, 23, "promoted").Set("state", "MERGED")
	p.GitHub.AddPullRequest(widgets, 24, "promoted").Set("state", "MERGED")
	p.GitHub.AddPullRequest(widgets, 25, "dropped").Set("state", "CLOSED")
	expect(false, "git push origin HEAD:develop", "git push origin HEAD:promoted", "git push origin HEAD:dropped")

	p.policy("allow = ['mona']")
	p.GitHub.AddPullRequest("stranger/widgets", 26, "mona:offered").Set("state", "MERGED")
	expect(true, "git push https://github.com/mona/widgets HEAD:offered")
	p.policy("allow = ['mona']\n[rules]\nbroken-stack = 'off'")
	expect(false, "git push https://github.com/mona/widgets HEAD:offered")
}

func TestPushAfterMergeAsksNothingOfAnUnreachableGitHub(t *testing.T) {
	p := newPlace(t)
	p.GitHub.PullRequest("acme/widgets", 7).Set("state", "MERGED")
	p.GitHub.Inject(fakegithub.Fault{Status: 503, Times: fakegithub.Always})
	p.lines("pass", "git push", "git push")
	for _, r := range p.GitHub.Requests() {
		if strings.Contains(r.Query, "SafeghMerged") {
			t.Error("pull requests were asked for although the branch's rules could not be read")
		}
	}
}
