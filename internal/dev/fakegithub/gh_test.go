package fakegithub_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/sandbox"
)

type ghCase struct {
	args   string // split at spaces
	host   string // where origin is, if not github.com
	token  string
	setup  func(*testing.T, *sandbox.Sandbox)
	output string   // part of what gh prints
	writes []string // as summarise words them, in any order
}

var ghCases = []ghCase{
	{args: "auth status", output: "account mona"},
	{args: "api user --jq .login", output: "mona"},
	{args: "api repos/acme/moved --jq .full_name", output: "stranger/moved"},
	{args: "api repos/acme/widgets/pulls/7/comments?per_page=2 --paginate --jq .[].body", output: "Corrected, thanks."},
	{args: "api repos/stranger/widgets/issues/1/comments -f body=Hello", output: "#issuecomment-", writes: []string{"POST stranger/widgets"}},
	{args: "api graphql -f query={viewer{login}}", output: `{"data":{"viewer":{"login":"mona"}}}`},

	{args: "pr view", output: "Cache widgets"},
	{args: "pr view 7 --json reviews", output: "hubot"},
	{args: "pr list", output: "Join the queue"},
	{args: "pr status", output: "Cache widgets"},
	{args: "pr diff", output: "+\tw.hits++"},
	{args: "pr comment --body Hello", output: "/pull/7#issuecomment-", writes: []string{"addComment acme/widgets"}},
	{args: "pr create --fill", setup: pushNewBranch, output: "/pull/11", writes: []string{"createPullRequest acme/widgets"}},
	{args: "pr create --head release --title T --body B", output: "/pull/11", writes: []string{"createPullRequest acme/widgets"}},
	{args: "pr edit --title New --add-label bug", writes: []string{"updatePullRequest acme/widgets", "addLabelsToLabelable acme/widgets"}},
	{args: "pr close 8", writes: []string{"closePullRequest acme/widgets"}},
	{args: "pr review --approve", writes: []string{"addPullRequestReview acme/widgets"}},
	{args: "pr merge --squash -d", writes: []string{"mergePullRequest acme/widgets", "DELETE acme/widgets"}},
	{args: "pr merge 8 --merge --auto", writes: []string{"enablePullRequestAutoMerge acme/widgets"}},
	{args: "pr merge 9 --merge --admin", writes: []string{"mergePullRequest acme/widgets"}},
	{args: "pr merge 10", writes: []string{"enablePullRequestAutoMerge acme/widgets"}},
	{args: "pr update-branch 7", writes: []string{"updatePullRequestBranch acme/widgets"}},
	{args: "pr update-branch 7 --rebase", writes: []string{"updatePullRequestBranch acme/widgets"}},
	{args: "pr update-branch 20 --rebase", setup: addForkPullRequest, writes: []string{"updatePullRequestBranch acme/widgets hubot/widgets"}},
	{args: "repo sync mona/widgets", writes: []string{"POST mona/widgets"}},
	{args: "api repos/acme/widgets/milestones -f title=v2", output: "/milestone/1", writes: []string{"POST acme/widgets"}},
	{args: "pr ready", setup: makeDraft, writes: []string{"markPullRequestReadyForReview acme/widgets"}},

	{args: "issue list", output: "Document the cache"},
	{args: "issue view 1", output: "Crash on an empty name"},
	{args: "issue create --title T --body B --label bug", output: "/issues/11", writes: []string{"createIssue acme/widgets"}},
	{args: "issue create --title T --body B --type Bug", writes: []string{"createIssue acme/widgets", "updateIssueIssueType acme/widgets"}},
	{args: "issue comment 1 --body Hello -R stranger/widgets", writes: []string{"addComment stranger/widgets"}},
	{args: "issue comment 1 --edit-last --body Hello", writes: []string{"updateIssueComment acme/widgets"}},
	{args: "issue edit 1 --title New", writes: []string{"updateIssue acme/widgets"}},
	{args: "issue edit 1 --add-assignee mona", writes: []string{"replaceActorsForAssignable acme/widgets", "updateIssue acme/widgets"}},
	{args: "issue close 2 --duplicate-of https://github.com/stranger/widgets/issues/1", writes: []string{"closeIssue acme/widgets stranger/widgets"}},
	{args: "issue transfer 1 acme/gadgets", writes: []string{"transferIssue acme/gadgets acme/widgets"}},

	{args: "label create urgent", writes: []string{"POST acme/widgets"}},
	{args: "label create urgent -R acme/moved", writes: []string{"POST stranger/moved"}},
	{args: "variable set MODE --body test", writes: []string{"POST acme/widgets"}},
	{args: "variable set MODE --body test --org acme", writes: []string{"POST acme"}},
	{args: "secret set KEY --body value", writes: []string{"PUT acme/widgets"}},
	{args: "workflow run ci.yml", writes: []string{"POST acme/widgets"}},

	{args: "release create v2 README.md --notes N", output: "/releases/tag/v2", writes: []string{"POST acme/widgets", "POST acme/widgets", "PATCH acme/widgets"}},
	{args: "release upload v1.0.0 README.md", writes: []string{"POST acme/widgets"}},
	{args: "release download v1.0.0 --output -", output: strings.Repeat("\x00", 1024)},

	{args: "repo view", output: "acme/widgets"},
	{args: "repo fork stranger/template --clone=false", output: "mona/template", writes: []string{"POST mona/template stranger/template"}},
	{args: "repo create acme/new --private", output: "github.com/acme/new", writes: []string{"createRepository acme/new"}},
	{args: "repo create new --public --template stranger/template", writes: []string{"cloneTemplateRepository mona/new stranger/template"}},
	{args: "repo edit --description D", writes: []string{"PATCH acme/widgets"}},
	{args: "repo delete acme/gadgets --yes", writes: []string{"DELETE acme/gadgets"}},
	{args: "repo archive acme/gadgets --yes", writes: []string{"archiveRepository acme/gadgets"}},
	{args: "gist create README.md", output: "/gist/", writes: []string{"POST mona"}},
	{
		args:  "project item-add 1 --owner acme --url https://github.com/stranger/widgets/issues/1",
		token: fakegithub.ProjectToken, writes: []string{"addProjectV2ItemById stranger/widgets"},
	},

	{args: "pr comment --body Hello", token: fakegithub.ActionsToken, writes: []string{"addComment acme/widgets"}},
	{args: "pr comment --body Hello", host: fakegithub.TenantHost, output: "https://acme.ghe.com/", writes: []string{"addComment acme/widgets"}},
	{args: "release upload v1.0.0 README.md", host: fakegithub.TenantHost, writes: []string{"POST acme/widgets"}},
	{args: "pr view", host: fakegithub.EnterpriseHost, output: "https://ghes.example.com/"},
	{args: "issue comment 1 --body Hello", host: fakegithub.EnterpriseHost, writes: []string{"addComment acme/widgets"}},
	{args: "issue create --title T --body B", host: fakegithub.EnterpriseHost, writes: []string{"createIssue acme/widgets"}},
	{args: "release upload v1.0.0 README.md", host: fakegithub.EnterpriseHost, writes: []string{"POST acme/widgets"}},
}

func TestRealGH(t *testing.T) {
	for _, c := range ghCases {
		t.Run(strings.TrimSpace(c.args+" "+c.host), func(t *testing.T) {
			t.Parallel()
			s, err := sandbox.New(t.TempDir())
			check(t, err)
			defer s.Close()
			check(t, s.Login(cmp.Or(c.host, fakegithub.Host), cmp.Or(c.token, fakegithub.Token)))
			if c.host != "" {
				git(t, s, "remote", "set-url", "origin", "https://"+c.host+"/acme/widgets.git")
			}
			if c.setup != nil {
				c.setup(t, s)
			}

			out, err := s.Command(s.GH, strings.Fields(c.args)...).CombinedOutput()
			if err != nil || !strings.Contains(string(out), c.output) {
				t.Errorf("error %v; want none, and %q in:\n%s", err, c.output, out)
			}
			if got, want := summarise(s.GitHub.Writes()), slices.Sorted(slices.Values(c.writes)); !slices.Equal(got, want) {
				t.Errorf("writes are %q, want %q", got, want)
			}
		})
	}
}

// summarise words each write as its mutation or method, then its repositories, or else its owners.
func summarise(writes []fakegithub.Write) []string {
	var lines []string
	for _, w := range writes {
		targets := w.Repos
		if targets == nil {
			targets = w.Owners
		}
		lines = append(lines, cmp.Or(w.Mutation, w.Method)+" "+strings.Join(slices.Sorted(slices.Values(targets)), " "))
	}
	slices.Sort(lines)
	return lines
}

func pushNewBranch(t *testing.T, s *sandbox.Sandbox) {
	_, err := s.AcceptPushes()
	check(t, err)
	check(t, os.WriteFile(filepath.Join(s.Checkout, "README.md"), []byte("Changed\n"), 0o600))
	git(t, s, "switch", "--create", "feature/y")
	git(t, s, "commit", "--all", "--message", "Change the README")
	git(t, s, "push", "--set-upstream", "origin", "HEAD")
}

func addForkPullRequest(_ *testing.T, s *sandbox.Sandbox) {
	s.GitHub.AddForkPullRequest("acme/widgets", 20, "hubot", "fix")
}

func makeDraft(_ *testing.T, s *sandbox.Sandbox) {
	s.GitHub.PullRequest("acme/widgets", 7).Set("isDraft", true)
}

func git(t *testing.T, s *sandbox.Sandbox, args ...string) {
	t.Helper()
	_, err := s.Git(args...)
	check(t, err)
}
