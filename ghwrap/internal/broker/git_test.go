package broker_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

// gh pushes for a new pull request only after asking where to.
func TestPullRequestIsPushedThroughTheBroker(t *testing.T) {
	m := scenario.NewMachine(t)
	_, err := m.ServeGit("acme/widgets")
	scenario.Check(t, err)
	m.Serve(scenario.AllowAcme...)
	m.Must("git switch -qc topic && git commit -q --allow-empty -m More")
	r := m.TypeInto(m.Bash("GH_ACCESSIBLE_PROMPTER=1 TERM=dumb safegh pr create --title Topic --body 'Adds a topic.'"), "1\n")
	if got := strings.Join(m.Arrived(), " "); r.Code != 0 || got != "POST createPullRequest" {
		t.Errorf("%s arrived\n%s", got, r)
	}
}

func TestGitThroughTheBroker(t *testing.T) {
	const commit = "git commit -q --allow-empty -m More && "
	const large = "head -c 3000000 /dev/urandom >blob && git add blob && " + commit
	// has checks the refs of acme/widgets that were not there at first, or have moved.
	has := func(want string) func(*scenario.Machine, scenario.Result) {
		return func(m *scenario.Machine, _ scenario.Result) {
			bare := filepath.Join(m.Home, "..", "..", "remotes", "acme/widgets")
			out, err := exec.Command("git", "--git-dir", bare, "for-each-ref", "--format=%(refname:short)=%(subject)").Output()
			scenario.Check(m.T, err)
			if got := strings.Join(strings.Fields(strings.NewReplacer("feature/x=Cache widgets", "", "main=Start the project", "").Replace(string(out))),
				" "); got != want {
				m.T.Errorf("the remote has %q, want %q", got, want)
			}
		}
	}
	scenarios := []scenario.Case{
		{Line: "git clone -q https://github.com/stranger/widgets ../c && cat ../c/widget.go", Says: scenario.Says("package widgets")},
		{Line: "git clone -q --depth 1 git@github.com:acme/widgets.git ../c && cd ../c && " + commit + "git push -q", Writes: "POST", Then: has("feature/x=More")},
		{Line: "gh repo clone acme/widgets ../c -- -q && cd ../c && gh pr view 7", Says: scenario.Says("Cache widgets")},
		{Line: "git clone https://github.com/acme/nothing", Code: 128, Says: scenario.Says("Repository not found")},
		{
			Line:   commit + "git push -q && git reset -q --hard HEAD^ && git update-ref -d refs/remotes/origin/feature/x && git pull -q && git log -1",
			Says:   scenario.Says("More"),
			Writes: "POST",
		},
		{Line: "git push", Says: scenario.Says("up-to-date")},
		{Line: commit + "git push --dry-run", Then: has("")},
		{Line: large + "git push -q", Writes: "POST", Then: has("feature/x=More")},
		{Line: commit + "git tag v9 && git push -q --atomic origin HEAD:new v9", Writes: "POST", Then: has("new=More v9=More")},
		{Line: "git push -q origin HEAD:new && git push -q origin :new", Writes: "POST POST", Then: has("")},
		{Line: "git commit -q --amend -m Redone && git push -q --force-with-lease", Writes: "POST", Then: has("feature/x=Redone")},
		{Line: commit + "git push -q https://github.com/acme/old-widgets HEAD", Writes: "POST", Then: has("feature/x=More")},
		{
			Line: "git clone -q --filter=blob:none -n https://github.com/acme/widgets ../c && cd ../c && git rev-list --objects --missing=print HEAD | grep '^?' && " +
				"git show HEAD:widget.go",
			Says: scenario.Says("package widgets"),
		},
		{
			Line: "git clone -q --depth 1 https://github.com/acme/widgets ../c && cd ../c && git push -q && git fetch -q --unshallow && git log",
			Says: scenario.Says("Start the project"),
		},
		{
			Line: "git submodule -q add ../../stranger/widgets sub && " + commit +
				"git push -q && git clone -q --recursive https://github.com/acme/widgets ../c && ls ../c/sub",
			Says:   scenario.Says("widget.go"),
			Writes: "POST",
		},
		{
			Line: "seq 3000 | sed 's,.*,create refs/tags/t& HEAD,' | git update-ref --stdin && git push -q --tags && git clone -q https://github.com/acme/widgets " +
				"../c && git -C ../c tag | wc -l",
			Says:   scenario.Says("3000"),
			Writes: "POST",
		},
		{Line: "git push -q -o ci.skip origin HEAD:new && git push -q -o ci.skip origin :new", Writes: "POST POST", Then: has("")},
		{
			Line: "git switch -q main && git branch -q -D feature/x && safegh pr checkout 7 && git config remote.origin.url",
			Says: scenario.Says("https://github.com/acme/widgets.git"),
		},
		{
			Line:   "git switch -qc topic && " + commit + "git push -qu origin topic && safegh pr create --title Topic --body 'Adds a topic.'",
			Writes: "POST createPullRequest",
		},
		{
			Policy: "account = ['forks']",
			Line:   "gh repo fork --remote && git config remote.origin.url",
			Says:   scenario.Says("https://github.com/mona/widgets.git"),
			Writes: "POST",
		},
		{
			Name: "other spellings",
			Line: "for at in git@github.com:/ ssh://git@github.com:22/ ssh://git@ssh.github.com:443/ git+ssh://git@github.com/ https://www.github.com/ " +
				"http://github.com/; do git ls-remote ${at}acme/widgets/ || exit; done",
		},
		{
			Name:   "a wiki has no rules",
			Line:   "git clone -q https://github.com/acme/widgets.wiki.git ../c && cd ../c && " + commit + "git push -q origin HEAD:main",
			Writes: "POST",
			Then:   has(""),
		},
		{
			Name: "a stranger's wiki",
			Line: commit + "git push https://github.com/stranger/widgets.wiki.git HEAD",
			Code: 1,
			Says: scenario.Says("refused (foreign-owner)"),
		},
		{
			Name:   "a gist",
			Policy: "account = ['gists']",
			Line:   `gh gist clone "$GIST" ../c -- -q && cd ../c && ` + commit + `git push -q && git ls-remote "https://gist.github.com/mona/$GIST"`,
			Writes: "POST",
		},
		{
			Name: "gists are not allowed",
			Line: commit + `git push "git@gist.github.com:$GIST.git" HEAD`,
			Code: 1,
			Says: scenario.Says("refused (unknown-target)", "--account gists"),
		},
		{
			Name:   "a gist on a Server",
			Host:   fakegithub.EnterpriseHost,
			Serve:  scenario.Says("--read-only=false"),
			Policy: "account = ['gists']",
			Line:   `gh gist clone "$GIST" ../c -- -q && cd ../c && ` + commit + "git push -q",
			Writes: "POST",
		},
		{
			Name: "a host without a login",
			Line: "git -c core.gitProxy=\"$HOME/.config/safegh/safegh-git-proxy\" ls-remote git://" + fakegithub.TenantHost + "/acme/widgets",
			Code: 128,
			Says: scenario.Says("412: safegh: refused (other-host)"),
		},
		{
			Name: "a fetch that gh starts",
			Line: "git branch -q -D main && git switch -q -c topic && " + commit + "safegh repo sync --source acme/widgets --branch main && git rev-parse main",
		},

		{
			Line: commit + "git push https://github.com/stranger/widgets HEAD",
			Code: 1,
			Says: scenario.Says("remote: safegh: refused (foreign-owner)", "[remote rejected]", "safegh grant stranger/widgets"),
		},
		{Line: large + "git push git@github.com:Stranger/widgets.git HEAD", Code: 1, Says: scenario.Says("refused (foreign-owner)")},
		{Line: commit + "git push https://github.com/acme/moved HEAD", Code: 1, Says: scenario.Says("refused (foreign-owner): stranger/moved")},
		{Line: commit + "git push origin HEAD HEAD:main", Code: 1, Says: scenario.Says("refused (protected-branch)", "branch main"), Then: has("")},
		{
			Name:   "rules unknown",
			Faults: scenario.Faults(fakegithub.Fault{Path: "/rules/"}),
			Line:   commit + "git push",
			Code:   1,
			Says:   scenario.Says("could not be read"),
		},
		{
			Name:  "read-only",
			Serve: scenario.Says("--allow", "acme", "--read-only"),
			Line:  commit + "git fetch && git push",
			Code:  1,
			Says:  scenario.Says("refused (read-only)"),
		},
		{Name: "the rule is off", Policy: "[rules]\nprotected-branch = 'off'", Line: commit + "git push -q origin HEAD:main", Writes: "POST", Then: has("main=More")},
		{Line: curl + "http://github.com/acme/widgets.git/git-receive-pack -d 0009junk", Says: scenario.Says("bad-request")},
		{Line: curl + "http://github.com/acme/widgets.git/git-receive-pack -H 'Content-Encoding: gzip' -d 0000", Says: scenario.Says("bad-request")},
		{
			Name: "the journal", Line: commit + "git push -q", Writes: "POST",
			Then: func(m *scenario.Machine, _ scenario.Result) {
				if e := m.BrokersJournal()[0]; e.Outcome != "sent" || e.Action != "git push refs/heads/feature/x" || e.Target != "acme/widgets" {
					m.T.Errorf("the journal has %+v", e)
				}
			},
		},
	}
	for host, ssh := range map[string]string{fakegithub.TenantHost: "ssh://acme@acme.ghe.com/", fakegithub.EnterpriseHost: "git@ghes.example.com:"} {
		allow := scenario.Says("--allow", host+"/acme")
		scenarios = append(scenarios,
			scenario.Case{
				Name:   host,
				Host:   host,
				Serve:  allow,
				Line:   commit + "git push -q && git fetch -q " + ssh + "acme/widgets && gh release download v1.0.0",
				Writes: "POST",
				Then:   has("feature/x=More"),
			},
			scenario.Case{
				Name:  host + " refuses",
				Host:  host,
				Serve: allow,
				Line:  commit + "git push origin HEAD:main; git push " + ssh + "stranger/widgets HEAD",
				Code:  1,
				Says:  scenario.Says("(protected-branch)", "(foreign-owner)"),
			},
		)
	}
	for i := range scenarios {
		scenarios[i].Setup = func(m *scenario.Machine) {
			gist := m.GitHub.Account("mona").List("gists")[0].Get("name").(string)
			m.Setenv("GIST", gist)
			_, err := m.ServeGit("acme/widgets", "acme/widgets.wiki", "stranger/widgets", "stranger/widgets.wiki", "stranger/moved", "mona/widgets", "gist/"+gist)
			scenario.Check(m.T, err)
		}
	}
	scenario.RunBrokered(t, scenarios)
}
