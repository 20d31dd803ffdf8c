package hook_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/hook"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/saved"
)

const (
	committedWork = `mkdir -p src; for f in a b c gone src/d; do echo "$f" >$f; done; echo '*.log' >.gitignore; ln -s a link
		git add -A; git commit -qm base; git switch -qc other; echo other >a; echo other >new; git add -A; git commit -qm other; git switch -q -
		`
	uncommittedWork = committedWork + `echo edited >a; echo staged >b; git add b; echo 'and edited' >b; chmod 750 c; rm gone; ln -sf b link
		echo added >added; git add added; echo deep >src/d; echo new >new; echo log >x.log
		mkdir -p -m 700 dir/empty; printf '\0\377' >'dir/"ü" x'; ln -s /nowhere dir/out
		`
	// showWork prints every file with its mode and content, the index and the stashes.
	showWork = `ls -ld $(find . -type d | sort) | cut -c1-10; find . -type l -exec readlink {} \; | sort; find . -type f ! -name .git -exec cksum {} + | sort
		find . -type f -perm -100; git ls-files -s; git stash list --format='%H %gs'; git branch --show-current`
)

func (p *place) bash(line string) string {
	p.t.Helper()
	cmd := p.Command("bash", "-ec", line)
	cmd.Dir = p.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

func (p *place) saves() (entries []journal.Entry) {
	p.t.Helper()
	all, err := journal.Recent(100)
	check(p.t, err)
	for _, e := range all {
		if e.Outcome == journal.Saved {
			entries = append(entries, e)
		}
	}
	return entries
}

// discard shows the hook a line, runs it, and returns the one save that was made.
func (p *place) discard(line string) journal.Entry {
	p.t.Helper()
	before := len(p.saves())
	p.lines("pass", line)
	p.bash(line)
	saves := p.saves()
	if len(saves) != before+1 {
		p.t.Fatalf("%s made %d saves", line, len(saves)-before)
	}
	return saves[0]
}

func (p *place) restore(e journal.Entry) saved.Work {
	p.t.Helper()
	work, err := saved.Restore(e)
	check(p.t, err)
	return work
}

func itemsIn(work saved.Work, state saved.State) []saved.Item {
	return slices.DeleteFunc(slices.Clone(work.Items), func(i saved.Item) bool { return i.State != state })
}

func TestAPlanPromisesOnlyTheNewestSaveOfAFile(t *testing.T) {
	p := newPlace(t)
	p.bash(committedWork + "echo first >a; echo first >b")
	older := p.discard("git checkout .")
	p.bash("echo second >a")
	newer := p.discard("git checkout .")
	var planner saved.Planner
	var returning []string
	for _, e := range []journal.Entry{newer, older} {
		work, err := planner.Plan(e)
		check(t, err)
		for _, item := range itemsIn(work, saved.Returns) {
			returning = append(returning, item.String())
		}
	}
	if got := strings.Join(returning, ", "); got != "file a, file b" {
		t.Errorf("the plan returns %s", got)
	}
}

func TestDiscardedWorkComesBackExactly(t *testing.T) {
	const stashes = `git stash -q -u -m one; echo two >a; git stash -q -m two; `
	const collects = `; git reflog expire --expire-unreachable=now --all; git gc -q --prune=now`
	for _, c := range []struct{ before, line string }{
		{line: "git reset --hard" + collects},
		{line: "git reset -q --hard HEAD && git clean -fdx"},
		{line: "git reset; git checkout .; git clean -fd"},
		{line: "git restore --staged b"},
		{line: "git checkout -- a src"},
		{line: "git checkout a b"},
		{line: "git checkout HEAD b"},
		{line: "git checkout -f"},
		{line: "git checkout -- s*"},
		{line: "git diff --name-only | xargs git checkout --"},
		{line: "cd src && git checkout ."},
		{line: "git checkout $(cat ../list)", before: "echo a >../list"},
		{line: "xargs git checkout <../list", before: "echo a >../list"},
		{line: "cd ..; git -C work/src restore ../a d"},
		{line: "bash -c 'git restore -SW .'"},
		{line: "git restore --source other a new"},
		{line: "git switch --discard-changes feature/x"},
		{line: "cd dir; git clean -fd ."},
		{line: "git clean -fX"},
		{line: "git rm -f a b added"},
		{line: "git stash -u && git stash drop", before: "rmdir dir/empty"},
		{line: "cd ..; git -C work worktree remove --force work", before: "rm x.log; rmdir dir/empty"},
		{line: "git stash drop" + collects, before: stashes},
		{line: "git stash drop; git stash drop", before: stashes},
		{line: "git stash clear" + collects, before: stashes},
		{line: "git checkout .", before: "git config core.autocrlf true"},
	} {
		t.Run(c.line, func(t *testing.T) {
			p := newPlace(t)
			p.bash(uncommittedWork + c.before)
			want := p.bash(showWork)
			e := p.discard(c.line)
			plan, err := saved.Plan(e)
			check(t, err)
			if len(itemsIn(plan, saved.Returns)) == 0 || len(itemsIn(plan, saved.Skipped)) > 0 {
				t.Errorf("the plan skips %v, and returns %v", itemsIn(plan, saved.Skipped), itemsIn(plan, saved.Returns))
			}
			p.restore(e)
			if again := p.restore(e); len(itemsIn(again, saved.Back)) != len(again.Items) {
				t.Errorf("a second run still skips %v, and returns %v", itemsIn(again, saved.Skipped), itemsIn(again, saved.Returns))
			}
			if got := p.bash(showWork); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestWorkComesBackOverAnotherCommit(t *testing.T) {
	for _, line := range []string{
		"git reset --hard other", "git checkout -f other", "git checkout other -- .",
		"git add -A && git branch later other && git reset --hard later",
	} {
		t.Run(line, func(t *testing.T) {
			p := newPlace(t)
			p.bash(uncommittedWork)
			p.restore(p.discard(line))
			if got := p.bash("cat a b new"); got != "edited\nand edited\nnew\n" {
				t.Errorf("the files hold %q", got)
			}
		})
	}
}

func TestResolvedConflictsComeBack(t *testing.T) {
	p := newPlace(t)
	p.bash(committedWork + "echo mine >a; git commit -qam mine; git merge other || echo resolved >a")
	p.restore(p.discard("git merge --abort"))
	if got := p.bash("cat a"); got != "resolved\n" {
		t.Errorf("the file holds %q", got)
	}
}

func TestNewerEditsAndOtherFoldersAreLeftAlone(t *testing.T) {
	p := newPlace(t)
	p.bash(uncommittedWork)
	e := p.discard("git reset --hard; git clean -fd")
	p.bash(`echo newer >a; echo committed >b; git commit -qm later b; echo newer >new; echo newer >gone; rm c
		mkdir ~/outside; ln -s ~/outside dir`)
	work := p.restore(e)
	if got := p.bash("cat a b new gone src/d; git show :b; ls ~/outside; test ! -e c"); got != "newer\ncommitted\nnewer\nnewer\ndeep\ncommitted\n" {
		t.Errorf("the files hold %q", got)
	}
	if skipped := itemsIn(work, saved.Skipped); len(skipped) != 8 {
		t.Errorf("skipped: %v", skipped)
	}
}

func TestNothingIsSavedWhereNothingIsLost(t *testing.T) {
	p := newPlace(t)
	p.bash(committedWork + "rm gone; echo log >x.log")
	p.lines("pass", "git reset --hard", "git checkout .", "git clean -fd", "git stash drop", "git stash clear", "git -C ~ reset --hard", "git -C nowhere clean -f")
	p.bash("echo edited >a; echo staged >b; git add b; echo new >untracked; mkdir dir other; echo new >dir/file")
	p.lines("pass", "git status", "git reset --soft HEAD~", "git reset", "git restore --staged b", "git checkout other", "git checkout -b x", "git switch other",
		"git checkout -- b c", "git clean -n -f", "git clean -d", "git clean -f -e untracked", "git rm a", "git stash", "git stash pop", "git worktree remove .",
		"echo git reset --hard", "ssh host git reset --hard", "git reset --help", "cd $(mktemp -d) && git reset --hard")
	p.lines("force-push", "git reset --hard && git push -f")
	if _, d := hook.Explain(t.Context(), "git reset --hard", p.dir); d != nil {
		t.Errorf("explain gives %v", d)
	}
	p.policy("keep = 0")
	p.lines("pass", "git reset --hard")
	if left, _ := filepath.Glob(p.path("~/.local/share/safegh/saved/*")); len(p.saves())+len(left) > 0 {
		t.Errorf("saved: %v %v", p.saves(), left)
	}
}

func TestSavingIsPrivateAndLeavesTheRepositoryAlone(t *testing.T) {
	p := newPlace(t)
	p.bash(uncommittedWork + `git stash store "$(git stash create)"; touch -t 200001010000 .gitignore; echo '* filter=spy' >.gitattributes
		printf '#!/bin/sh\ntouch ~/ran; cat' >~/spy; chmod +x ~/spy
		git config filter.spy.clean '~/spy'; git config filter.spy.required true; git config core.fsmonitor '~/spy'`)
	const showRepository = `find "$(git rev-parse --git-common-dir)" -type f -exec cksum {} + | sort; test ! -e ~/ran`
	want := p.bash(showRepository)
	p.lines("pass", "git reset --hard other; git clean -fdx; git stash clear")
	if p.bash(showRepository) != want {
		t.Error("the repository has changed")
	}
	e := p.saves()[0]
	if origin := (journal.Origin{Session: "one", Agent: "claude", Dir: p.dir, Branch: "feature/x"}); e.Origin != origin || e.Target != p.dir {
		t.Errorf("the entry is %+v", e)
	}
	check(t, filepath.Walk(p.path("~/.local/share/safegh/saved"), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestWorkThatCannotBeSavedMeetsTheRule(t *testing.T) {
	p := newPlace(t)
	p.bash(uncommittedWork)
	check(t, os.Truncate(p.path("x.log"), 101<<20))
	const line = "git clean -fdx"
	p.policy("[rules]\nunsaved-work = 'deny'")
	p.lines("unsaved-work", line)
	if len(p.saves()) > 0 {
		t.Error("a denied command saved work")
	}
	p.policy("[rules]\nunsaved-work = 'off'")
	p.lines("pass", line)
	p.policy("preset = 'standard'")
	p.lines("ask unsaved-work", line)
	p.lines("pass", "git clean -fd")
	p.policy("")
	p.lines("warn unsaved-work", `cd "$(cat place)" && git reset --hard`, "git --work-tree=../elsewhere checkout -f")
	p.expect("warn unsaved-work", line, p.shell(line), "x.log", "100 MiB")
	p.bash(line)
	p.restore(p.saves()[0])
	if got := p.bash("cat new"); got != "new\n" {
		t.Errorf("the file that there was room for holds %q", got)
	}
}

func TestASlowGitMeetsTheRuleBeforeTheDeadline(t *testing.T) {
	p := newPlace(t)
	p.bash(uncommittedWork + `mkdir ~/slow
		printf '#!/bin/sh\n[ "$1" = clean ] && exec sleep 10\nexec "%s" "$@"' "$(command -v git)" >~/slow/git; chmod +x ~/slow/git`)
	t.Setenv("PATH", p.path("~/slow")+":"+os.Getenv("PATH"))
	p.expect("warn unsaved-work", "a slow clean", p.shell("git clean -fdx; git reset --hard"), "time ran out")
	p.bash("git reset --hard")
	p.restore(p.saves()[0])
	if got := p.bash("cat a"); got != "edited\n" {
		t.Errorf("the file that there was time for holds %q", got)
	}
}

func TestSavedWorkExpires(t *testing.T) {
	p := newPlace(t)
	p.bash(uncommittedWork)
	old, recent := p.discard("git checkout a"), p.discard("git checkout c")
	then := time.Now().AddDate(0, 0, -31)
	check(t, os.Chtimes(p.path("~/.local/share/safegh/saved/"+old.ID), then, then))
	p.send("claude", object{"hook_event_name": "SessionStart", "session_id": "two", "cwd": p.dir})
	if _, err := saved.Plan(old); !errors.Is(err, saved.ErrNone) {
		t.Errorf("the old save gives %v", err)
	}
	if work := p.restore(recent); len(work.Items) != 1 || !strings.HasSuffix(work.Items[0].String(), " c") {
		t.Errorf("the recent save holds %v", work.Items)
	}
}

func TestABrokenPolicyExpiresNoSavedWork(t *testing.T) {
	p := newPlace(t)
	p.bash(uncommittedWork)
	p.policy("keep = 90")
	old := p.discard("git checkout a")
	then := time.Now().AddDate(0, 0, -40)
	check(t, os.Chtimes(p.path("~/.local/share/safegh/saved/"+old.ID), then, then))

	p.policy("keep = 90\nallow = [")
	p.shell("git checkout c")
	if _, err := saved.Plan(old); err != nil || len(p.saves()) != 2 {
		t.Fatalf("the old save gives %v, among %d saves", err, len(p.saves()))
	}
	p.policy("keep = 30")
	p.shell("git checkout b")
	if _, err := saved.Plan(old); !errors.Is(err, saved.ErrNone) {
		t.Errorf("under a sound policy the old save gives %v", err)
	}
}
