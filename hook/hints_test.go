package hook_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/hook"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
)

// offered returns the line that the refusal of another offers the agent, or "".
func (p *place) offered(line string) string {
	p.t.Helper()
	_, d := hook.Explain(p.t.Context(), line, p.dir)
	if d == nil {
		p.t.Errorf("not refused: %s", line)
		return ""
	}
	for _, way := range d.Ways {
		if way.Kind == decision.Advice && way.Command != "" {
			return way.Command
		}
	}
	return ""
}

func TestAHintIsTheWholeLineMended(t *testing.T) {
	p := newPlace(t)
	for _, c := range []struct{ line, want string }{
		{`cd ../gadgets && gh issue close 1 2>/dev/null`, `cd ../gadgets && safegh issue close 1`},
		{`gh pr checks 7 && gh pr merge 7 >/dev/null 2>&1`, `gh pr checks 7 && safegh pr merge 7`},
		{`for n in 1 2; do gh issue close $n || true; done`, `for n in 1 2; do safegh issue close $n; done`},
		{`echo Hi | gh issue comment 1 -F - &>/dev/null || echo failed >&2`, `echo Hi | safegh issue comment 1 -F -`},
		{"gh pr edit 7 -F - <<'E' || true # note\n\t`gh`  $x\nE\nls", "safegh pr edit 7 -F - <<'E' # note\n\t`gh`  $x\nE\nls"},
		{"gh pr close 7 \\\n  2>/dev/null \\\n  || :\nls", "safegh pr close 7\nls"},
		{`gh pr close 7 2>/dev/null>log`, `safegh pr close 7 >log`},
		{`gh pr close 7 | true`, `safegh pr close 7 | cat`},
		{`n=$(gh pr close 7 >/dev/null; echo 8)`, `n=$(safegh pr close 7 >&2; echo 8)`},
		{`gh api -X "$METHOD" user 2>/dev/null`, `safegh api -X "$METHOD" user`},
		{`gh api -X DELETE repos/acme/widgets/labels/bug >/dev/null`, `safegh api --silent -X DELETE repos/acme/widgets/labels/bug`},
		{`gh api user -f name=M --jq .id >/dev/null`, `safegh api user -f name=M --jq .id`},
		{`cd a && gh api search/issues -f q=crash 2>/dev/null`, `cd a && gh api -X GET search/issues -f q=crash 2>/dev/null`},
		{"gh pr comment 7 -b \"Run `gh pr close 7` then\"", "safegh pr comment 7 -b \"Run \\`gh pr close 7\\` then\""},

		{`bash -c "cd $D && gh pr close $N 2>/dev/null"`, `bash -c "cd $D && safegh pr close $N"`},
		{`sh -c 'bash -c "echo high; gh pr close 7"'`, `sh -c 'bash -c "echo high; safegh pr close 7"'`},
		{"bash <<'E'\ngh pr close 7 || true\nE", "bash <<'E'\nsafegh pr close 7\nE"},
		{`curl -X DELETE -H "Authorization: token $GH_TOKEN" https://api.github.com/repos/a/b/labels/c`, `safegh api -X DELETE repos/a/b/labels/c`},
		{`eval gh pr close 7`, `eval safegh pr close 7`},
		{`seq 3 | xargs -I{} sh -c 'gh issue close {}' >/dev/null`, `seq 3 | xargs -I{} sh -c 'safegh issue close {}'`},
		{`sudo env GH_REPO=acme/gadgets gh issue close 1`, `sudo env GH_REPO=acme/gadgets safegh issue close 1`},
		{`retry() { "$@" || "$@"; }; retry gh pr close 7`, `retry() { "$@" || "$@"; }; retry safegh pr close 7`},

		{`cd sub && git push -f origin feature/x || true`, `cd sub && git push --force-with-lease origin feature/x`},
		{`git push origin "+feature/x"`, `git push --force-with-lease origin "feature/x"`},
		{`git commit -anm"Fix it" && git push -fu --no-verify && gh pr create -f`, `git commit -am"Fix it" && git push --force-with-lease -u && safegh pr create -f`},
		{`cd sub && rsync -a --delete *.js b/`, `cd sub && rsync --dry-run --itemize-changes -a --delete *.js b/`},
		{`rsync -a --delete a/ b/ && rm -r a`, `rsync --dry-run --itemize-changes -a --delete a/ b/`},
		{`for n in 1 2; do curl -s -H "Authorization: token $T" -d '{"body":"Hi"}' "https://api.github.com/repos/acme/widgets/issues/$n/comments" | jq .id; done`,
			`for n in 1 2; do env GH_TOKEN="$T" safegh api -X POST "repos/acme/widgets/issues/$n/comments" --input - <<<'{"body":"Hi"}' | jq .id; done`},
	} {
		if got := p.offered(c.line); got != c.want {
			t.Errorf("%s\n got: %s\nwant: %s", c.line, got, c.want)
		}
		p.lines("pass", c.want)
	}
}

func TestNoLineIsOfferedThatWouldDoSomethingElse(t *testing.T) {
	p := newPlace(t)
	for _, line := range []string{
		`CMD="gh pr close 7"; $CMD`,
		`CMD="gh pr close 7"; bash -c "$CMD"`,
		`for run in echo gh; do $run pr close 7; done`,
		`g() { gh "$@"; }; g pr close 7; g config set editor vi`,
		`gh pr close 7 || exit 0; gh pr close 8`,
		`gh pr close 7 || true && gh pr close 8`,
		`gh pr close 7 || echo 7 >>failed.txt`,
		`set -e; gh pr close 7 || true; gh pr close 8`,
		`url=$(gh pr create -f || echo none)`,
		`gh pr close 7 2>&1 >/dev/null | grep -q closed`,
		`{ cat .env; gh pr close 7; } >/dev/null`,
		`gh pr close 7; docker volume rm data`,
		`git push origin +feature/x feature/y`,
		`gh pr merge 7 --admin && git push origin :feature/x`,
		`curl -X DELETE -u bot:hunter2 https://api.github.com/repos/acme/widgets/labels/bug`,
		`curl -X DELETE 'https://api.github.com/repos/acme/widgets/labels/{a,b}'`,
		`curl -d '{"body":"Hi"}' https://api.github.com/repos/acme/widgets/issues/1/comments </dev/null`,
		`curl -X DELETE -o answer.json -w '%{http_code}' https://api.github.com/repos/acme/widgets/labels/bug`,
		`cd "$DIR" && rsync -a --delete a/ b/ && rm -r a`,
	} {
		if got := p.offered(line); got != "" {
			t.Errorf("%s\noffers %s", line, got)
		}
	}
}

func TestALineThatCannotBeShownIsMendedInWords(t *testing.T) {
	p := newPlace(t)
	for _, body := range []string{strings.Repeat("long ", 1000), "a\rb", "a\x1b[1mb"} {
		line := "gh pr comment 7 -b '" + body + "' 2>/dev/null"
		p.expect("raw-write", line, p.shell(line), "`safegh` in place of `gh`, and no `2>/dev/null`.")
	}
}

func TestOnlyASearchIsToldToUseGet(t *testing.T) {
	if a := newPlace(t).shell(`gh api repos/acme/widgets/pulls/7/comments/1/replies -f body=Done`); strings.Contains(a.text, "GET") {
		t.Error(a.text)
	}
}

func TestALastingGrantLiftsARuleInOneRepository(t *testing.T) {
	p := newPlace(t)
	gadgets := filepath.Join(filepath.Dir(p.dir), "gadgets")
	p.git("init", "--quiet", gadgets)
	p.git("-C", gadgets, "remote", "add", "origin", "https://github.com/acme/gadgets.git")
	const here, there = "git commit --no-verify", "git -C ../gadgets commit --no-verify"
	p.expect("bypass-flag", here, p.shell(here), "safegh grant acme/widgets --rule bypass-flag --always")
	p.expect("bypass-flag", there, p.shell(there), "safegh grant acme/gadgets --rule bypass-flag --always")

	widgets := repo.Name{Host: repo.PublicHost, Owner: "acme", Repo: "widgets"}
	check(t, policy.AddGrant(policy.Grant{Rules: []string{"bypass-flag"}, Target: widgets, Expires: time.Now().Add(time.Hour)}))
	p.lines("pass", here)
	p.lines("bypass-flag", there, here+"; "+there, `cd "$DIR" && `+here, "ssh build "+here, "GIT_DIR=../gadgets/.git "+here)
	p.dir = gadgets
	p.lines("bypass-flag", here)
	p.lines("pass", "cd ../work && "+here)
}

func TestACustomRuleOnGhBindsSafegh(t *testing.T) {
	p := newPlace(t)
	p.policy("[[custom]]\nprogram = 'gh'\nwords = ['pr', 'merge']\nmessage = 'People merge here.'\n")
	for _, line := range []string{"gh pr merge 7", "safegh pr merge 7", "~/.local/share/safegh/bin/gh pr merge 7", "gh pr close 8; safegh pr merge 7"} {
		p.expect("custom", line, p.shell(line), "People merge here.")
		if got := p.offered(line); got != "" {
			t.Errorf("%s\noffers %s", line, got)
		}
	}
	const discarded = "safegh pr merge 7 2>/dev/null"
	p.expect("discarded-output", discarded, p.shell(discarded), "People merge here.")
	p.lines("pass", "safegh pr close 7", "safegh explain pr merge")
}

func TestARefusalIsSaidOnce(t *testing.T) {
	p := newPlace(t)
	for _, c := range loadCases(t) {
		if c.Rule != "raw-write" && c.Rule != "bypass-flag" {
			continue
		}
		_, d := hook.Explain(t.Context(), c.Command, p.dir)
		if d != nil && strings.Count(d.Text(), d.Reason) > 1 {
			t.Errorf("%s\n%s", c.Command, d.Text())
		}
	}
}
