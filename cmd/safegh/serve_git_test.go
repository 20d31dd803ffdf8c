package main_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

// gh pushes for a new pull request only after asking where to.
func TestPullRequestIsPushedThroughTheBroker(t *testing.T) {
	m := newMachine(t)
	_, err := m.ServeGit("acme/widgets")
	check(t, err)
	m.serve(allowAcme...)
	m.must("git switch -qc topic && git commit -q --allow-empty -m More")
	r := m.typeInto(m.bash("GH_ACCESSIBLE_PROMPTER=1 TERM=dumb safegh pr create --title Topic --body 'Adds a topic.'"), "1\n")
	if got := strings.Join(m.arrived(), " "); r.code != 0 || got != "POST createPullRequest" {
		t.Errorf("%s arrived\n%s", got, r)
	}
}

func TestGitThroughTheBroker(t *testing.T) {
	const commit = "git commit -q --allow-empty -m More && "
	const large = "head -c 3000000 /dev/urandom >blob && git add blob && " + commit
	// has checks the refs of acme/widgets that were not there at first, or have moved.
	has := func(want string) func(*machine, result) {
		return func(m *machine, _ result) {
			bare := filepath.Join(m.Home, "..", "..", "remotes", "acme/widgets")
			out, err := exec.Command("git", "--git-dir", bare, "for-each-ref", "--format=%(refname:short)=%(subject)").Output()
			check(m.t, err)
			if got := strings.Join(strings.Fields(strings.NewReplacer("feature/x=Cache widgets", "", "main=Start the project", "").Replace(string(out))), " "); got != want {
				m.t.Errorf("the remote has %q, want %q", got, want)
			}
		}
	}
	scenarios := []scenario{
		{line: "git clone -q https://github.com/stranger/widgets ../c && cat ../c/widget.go", says: says("package widgets")},
		{line: "git clone -q --depth 1 git@github.com:acme/widgets.git ../c && cd ../c && " + commit + "git push -q", writes: "POST", then: has("feature/x=More")},
		{line: "gh repo clone acme/widgets ../c -- -q && cd ../c && gh pr view 7", says: says("Cache widgets")},
		{line: "git clone https://github.com/acme/nothing", code: 128, says: says("Repository not found")},
		{line: commit + "git push -q && git reset -q --hard HEAD^ && git update-ref -d refs/remotes/origin/feature/x && git pull -q && git log -1", says: says("More"), writes: "POST"},
		{line: "git push", says: says("up-to-date")},
		{line: commit + "git push --dry-run", then: has("")},
		{line: large + "git push -q", writes: "POST", then: has("feature/x=More")},
		{line: commit + "git tag v9 && git push -q --atomic origin HEAD:new v9", writes: "POST", then: has("new=More v9=More")},
		{line: "git push -q origin HEAD:new && git push -q origin :new", writes: "POST POST", then: has("")},
		{line: "git commit -q --amend -m Redone && git push -q --force-with-lease", writes: "POST", then: has("feature/x=Redone")},
		{line: commit + "git push -q https://github.com/acme/old-widgets HEAD", writes: "POST", then: has("feature/x=More")},
		{line: "git clone -q --filter=blob:none -n https://github.com/acme/widgets ../c && cd ../c && git rev-list --objects --missing=print HEAD | grep '^?' && git show HEAD:widget.go", says: says("package widgets")},
		{line: "git clone -q --depth 1 https://github.com/acme/widgets ../c && cd ../c && git push -q && git fetch -q --unshallow && git log", says: says("Start the project")},
		{line: "git submodule -q add ../../stranger/widgets sub && " + commit + "git push -q && git clone -q --recursive https://github.com/acme/widgets ../c && ls ../c/sub", says: says("widget.go"), writes: "POST"},
		{line: "seq 3000 | sed 's,.*,create refs/tags/t& HEAD,' | git update-ref --stdin && git push -q --tags && git clone -q https://github.com/acme/widgets ../c && git -C ../c tag | wc -l", says: says("3000"), writes: "POST"},
		{line: "git push -q -o ci.skip origin HEAD:new && git push -q -o ci.skip origin :new", writes: "POST POST", then: has("")},
		{line: "git switch -q main && git branch -q -D feature/x && safegh pr checkout 7 && git config remote.origin.url", says: says("https://github.com/acme/widgets.git")},
		{line: "git switch -qc topic && " + commit + "git push -qu origin topic && safegh pr create --title Topic --body 'Adds a topic.'", writes: "POST createPullRequest"},
		{policy: "account = ['forks']", line: "gh repo fork --remote && git config remote.origin.url", says: says("https://github.com/mona/widgets.git"), writes: "POST"},
		{name: "other spellings", line: "for at in git@github.com:/ ssh://git@github.com:22/ ssh://git@ssh.github.com:443/ git+ssh://git@github.com/ https://www.github.com/ http://github.com/; do git ls-remote ${at}acme/widgets/ || exit; done"},
		{name: "a wiki has no rules", line: "git clone -q https://github.com/acme/widgets.wiki.git ../c && cd ../c && " + commit + "git push -q origin HEAD:main", writes: "POST", then: has("")},
		{name: "a stranger's wiki", line: commit + "git push https://github.com/stranger/widgets.wiki.git HEAD", code: 1, says: says("refused (foreign-owner)")},
		{name: "a gist", policy: "account = ['gists']", line: `gh gist clone "$GIST" ../c -- -q && cd ../c && ` + commit + `git push -q && git ls-remote "https://gist.github.com/mona/$GIST"`, writes: "POST"},
		{name: "gists are not allowed", line: commit + `git push "git@gist.github.com:$GIST.git" HEAD`, code: 1, says: says("refused (unknown-target)", "--account gists")},
		{name: "a gist on a Server", host: fakegithub.EnterpriseHost, serve: says("--read-only=false"), policy: "account = ['gists']", line: `gh gist clone "$GIST" ../c -- -q && cd ../c && ` + commit + "git push -q", writes: "POST"},
		{name: "a host without a login", line: "git -c core.gitProxy=\"$HOME/.config/safegh/safegh-git-proxy\" ls-remote git://" + fakegithub.TenantHost + "/acme/widgets", code: 128, says: says("412: safegh: refused (other-host)")},
		{name: "a fetch that gh starts", line: "git branch -q -D main && git switch -q -c topic && " + commit + "safegh repo sync --source acme/widgets --branch main && git rev-parse main"},

		{line: commit + "git push https://github.com/stranger/widgets HEAD", code: 1, says: says("remote: safegh: refused (foreign-owner)", "[remote rejected]", "safegh grant stranger/widgets")},
		{line: large + "git push git@github.com:Stranger/widgets.git HEAD", code: 1, says: says("refused (foreign-owner)")},
		{line: commit + "git push https://github.com/acme/moved HEAD", code: 1, says: says("refused (foreign-owner): stranger/moved")},
		{line: commit + "git push origin HEAD HEAD:main", code: 1, says: says("refused (protected-branch)", "branch main"), then: has("")},
		{name: "rules unknown", faults: faults(fakegithub.Fault{Path: "/rules/"}), line: commit + "git push", code: 1, says: says("could not be read")},
		{name: "read-only", serve: says("--allow", "acme", "--read-only"), line: commit + "git fetch && git push", code: 1, says: says("refused (read-only)")},
		{name: "the rule is off", policy: "[rules]\nprotected-branch = 'off'", line: commit + "git push -q origin HEAD:main", writes: "POST", then: has("main=More")},
		{line: curl + "http://github.com/acme/widgets.git/git-receive-pack -d 0009junk", says: says("bad-request")},
		{line: curl + "http://github.com/acme/widgets.git/git-receive-pack -H 'Content-Encoding: gzip' -d 0000", says: says("bad-request")},
		{
			name: "the journal", line: commit + "git push -q", writes: "POST",
			then: func(m *machine, _ result) {
				if e := m.brokersJournal()[0]; e.Outcome != "sent" || e.Action != "git push refs/heads/feature/x" || e.Target != "acme/widgets" {
					m.t.Errorf("the journal has %+v", e)
				}
			},
		},
	}
	for host, ssh := range map[string]string{fakegithub.TenantHost: "ssh://acme@acme.ghe.com/", fakegithub.EnterpriseHost: "git@ghes.example.com:"} {
		allow := says("--allow", host+"/acme")
		scenarios = append(scenarios,
			scenario{name: host, host: host, serve: allow, line: commit + "git push -q && git fetch -q " + ssh + "acme/widgets && gh release download v1.0.0", writes: "POST", then: has("feature/x=More")},
			scenario{name: host + " refuses", host: host, serve: allow, line: commit + "git push origin HEAD:main; git push " + ssh + "stranger/widgets HEAD", code: 1, says: says("(protected-branch)", "(foreign-owner)")},
		)
	}
	for i := range scenarios {
		scenarios[i].setup = func(m *machine) {
			gist := m.GitHub.Account("mona").List("gists")[0].Get("name").(string)
			m.setenv("GIST", gist)
			_, err := m.ServeGit("acme/widgets", "acme/widgets.wiki", "stranger/widgets", "stranger/widgets.wiki", "stranger/moved", "mona/widgets", "gist/"+gist)
			check(m.t, err)
		}
	}
	runBrokered(t, scenarios)
}
