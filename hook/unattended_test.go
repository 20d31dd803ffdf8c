package hook_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/journal"
)

func TestUnattendedRulesInEachAgent(t *testing.T) {
	eachAgent(t, func(s speaker) {
		s.runs("", "rm -r data; git -C ../widgets commit")
		s.starts("")
		s.says("", s.stop, "")
		s.runs(map[bool]string{true: `"ask"`, false: "refused (scary-flag)"}[s.asks], "deploy --clowntown")

		s.policy("protect = ['" + s.path("data") + "']\nlocks = ['a.lock']\n[rules]\nprimary-checkout = 'deny'\n[[log]]\nfile = 'LOG.md'\ncovers = ['src']")
		s.runs("refused (protected-path)", "rm -r data")
		s.runs("refused (primary-checkout)", "git -C ../widgets commit")
		s.runs("", "rm -r out; git commit")

		s.place.write("a.lock", `{"lockedBy": "night", "createdAt": "2020-01-01T00:00:00Z"}`)
		s.starts(only(s.warns, "released the lock"))
		if _, err := os.Stat(s.path("a.lock")); err == nil {
			s.t.Error("the lock is still there")
		}

		s.writes("", "src/a.go")
		s.says(only(s.stays, "refused (missing-log)"), s.stop, "")
		s.says("", s.stop, "")
	})
}

func TestProtectedPath(t *testing.T) {
	p := newPlace(t)
	p.policy(`protect = ["~/video/blobs", "~/db/*.sqlite"]`)
	p.write(".safegh.toml", `protect = ["assets/raw"]`)
	p.write("~/video/blobs/a.mp4", "")
	p.write("~/db/main.sqlite", "")
	check(t, os.Symlink(p.path("~/video/blobs"), p.path("link")))
	p.lines("protected-path",
		"rm -rf ~/video/blobs", "rm ~/video/blobs/a.mp4", "rm -r ~/video", "rm -rf ~/video/*", "cd ~/video && rm -r ./b*/", "mv ~/video /mnt/",
		"mv -t /mnt ~/video/blobs",
		"rm link/a.mp4", "rm -r link/", "rm -r link/../blobs", "find ~/video -name '*.mp4' -delete", "cd ~/video && find . -type f | xargs rm",
		"find ~/video -type f -print0 | xargs -0 rm", `rm -r ~/video/"$name"`,
		"rsync -a --remove-source-files ~/video/ host:", "trash ~/video/blobs", "rm ~/db/main.sqlite", "git clean -fdx", "git rm -r assets", "rm -r assets/raw")
	p.lines("pass",
		"rm -r ~/video/blobs-old ~/video/out", "rm ~/video/*.tmp", "cp -r ~/video/blobs /mnt/", "mv a.mp4 ~/video/blobs/", "ls ~/video/blobs > list", "rm link",
		"find build -delete", "echo rm -rf ~/video", "rm ~/db/notes.txt", "git clean -fd build", `rm -r "$(mktemp -d)"`, "ssh host rm -r ~/video")
	p.expect("protected-path", "a patch", p.tool("apply_patch", object{"command": "*** Begin Patch\n*** Delete File: assets/raw/a\n*** End Patch"}))
}

func TestPrimaryCheckout(t *testing.T) {
	p := newPlace(t)
	p.policy("[rules]\nprimary-checkout = 'deny'")
	p.git("init", "--quiet", p.path("~/scratch"))
	p.lines("pass", "git commit -am x", "git switch -c y", "git -C ~/scratch commit")
	p.lines("primary-checkout", "cd ../widgets && git pull")
	p.dir = p.Checkout
	p.expect("primary-checkout", "commit", p.shell("git commit -am x"), "git worktree add -b")
	p.lines("primary-checkout", "git checkout -b y", "git stash", "git add .", "git reset --hard", "git branch -D y", "gh pr checkout 7", "git apply a.patch")
	p.lines("pass", "git status; git log; git diff; git fetch", "git stash list", "git branch -a", "git clean -n", "git apply --check a.patch",
		"git -C ../work commit",
		"git worktree add .trees/y && cd .trees/y && git commit -am x")
}

// writeTheirs makes theirs/a, which with its folder belongs to another user.
func (p *place) writeTheirs() {
	p.write("theirs/a", "")
	if os.Getuid() != 0 {
		p.t.Skip("only root can give a file to another user")
	}
	check(p.t, os.Chown(p.path("theirs"), 33, 33))
	check(p.t, os.Chown(p.path("theirs/a"), 33, 33))
}

func TestOtherUser(t *testing.T) {
	p := newPlace(t)
	p.writeTheirs()
	check(t, os.Symlink("theirs/a", p.path("link")))
	p.lines("pass", "cat theirs/a")
	p.policy("[rules]\nother-user = 'deny'")
	p.lines("other-user", "cat theirs/a", "ls theirs", "cat link", "wc < theirs/a", "echo > theirs/new", "cp README.md theirs/",
		"grep -r x theirs", "app --config=theirs/a", "cat theirs/*", "cd theirs")
	p.lines("pass", "cat README.md /etc/passwd", "echo theirs/a", "grep theirs README.md", "git commit -m theirs/a", "ls >/dev/null")
	p.expect("other-user", "Read", p.tool("Read", object{"file_path": "theirs/a"}))
	p.expect("other-user", "Write", p.tool("Write", object{"file_path": "theirs/b/c"}))
}

func TestScaryFlag(t *testing.T) {
	p := newPlace(t)
	p.lines("ask scary-flag",
		"deploy --clowntown", "tool --i-know-what-i-am-doing", "tool --i-want-to-lose-data=true", "ceph osd pool rm a --yes-i-really-mean-it",
		"claude --dangerously-skip-permissions",
		"sudo rm -r --no-preserve-root /mnt", "npm run x -- --allow-dangerously-old", "PLEASE_DELETE_PROD=1 make",
		"export I_KNOW_WHAT_I_AM_DOING=yes", "env DANGEROUSLY_DISABLE_HOST_CHECK=true npm start",
		"make PLEASE_WIPE=1", "docker run -e I_KNOW_IT=1 app", "F=--clowntown; deploy $F", "ssh host deploy --clowntown")
	p.lines("pass",
		"echo --clowntown", "grep -rn -- --dangerously-skip-permissions .", "rg -e --clowntown", "git commit -m --clowntown",
		"git commit -m 'Drop --i-know-x and PLEASE_X=1'", "git log --grep=--clowntown",
		"git grep -e --clowntown", "tool --i-know-better=false", "PLEASE_DELETE=0 make", "tool --yes --force --ai-knowledge --please-wait",
		"cat <<E\n--clowntown\nE", "cat clowntown", "tool --yolo", "FORCE_X=1 make")
	p.policy(`scary = ["--yolo", "FORCE_*"]`)
	p.lines("ask scary-flag", "tool --yolo", "FORCE_X=1 make")
}

func TestMissingLog(t *testing.T) {
	s := speaker{newPlace(t), shapes[0]}
	s.policy("[[log]]\nfile = 'docs/log.md'\ncovers = ['src/', '**/*.sql']")
	const owed = "refused (missing-log)"
	write := func(name string, age time.Duration) {
		s.place.write(name, name+age.String())
		check(t, os.Chtimes(s.path(name), time.Now().Add(-age), time.Now().Add(-age)))
	}
	write("src/earlier.go", time.Hour)
	s.starts("")
	s.writes("", "README.md")
	s.says("", s.stop, "")

	s.runs("", "sed -i s/a/b/ db/a.sql")
	s.writes("", "docs/log.md")
	s.says("", s.stop, "")

	s.writes("", "src/a.go")
	s.says(owed, s.stop, "")
	s.writes("", "src/b.go")
	s.says("", s.stop, `"stop_hook_active": true`)

	s.runs("refused", "rm src/a.go; git push -f")
	s.says("", s.stop, "")

	// A script makes a change that no tool call names, and commits it.
	write("src/made.go", -time.Hour)
	s.git("-C", s.dir, "add", "src/made.go")
	s.git("-C", s.dir, "commit", "--quiet", "-m", "Generate")
	s.says(owed, s.stop, "")
	s.says("", s.stop, "")
}

func TestALogIsNotOwedForOthersChanges(t *testing.T) {
	s := speaker{newPlace(t), shapes[0]}
	s.policy("[[log]]\nfile = 'LOG.md'\ncovers = ['src']")
	touch := func(name string, when time.Time) { check(t, os.Chtimes(s.path(name), when, when)) }
	s.starts("")
	s.place.write("src/by-the-user.go", "")
	touch("src/by-the-user.go", time.Now().Add(-20*time.Millisecond)) // the slack allowed for a file system's clock
	s.says("", s.prompt, "")
	s.says("", s.stop, "")

	check(t, os.MkdirAll(s.Checkout+"/src", 0o700))
	check(t, os.WriteFile(s.Checkout+"/src/pulled.go", nil, 0o600))
	s.git("add", "src")
	s.git("commit", "--quiet", "-m", "Another's work")
	s.git("-C", s.dir, "merge", "--quiet", "--no-edit", "main")
	touch("src/pulled.go", time.Now().Add(time.Hour))
	s.says("", s.stop, "")
}

func TestStaleLocks(t *testing.T) {
	s := speaker{newPlace(t), shapes[0]}
	s.policy(`locks = ["~/locks/**/{cleaned,kept,warned}-*", "~/none.json"]`)
	ago := func(seconds int) time.Time { return time.Now().Add(-time.Duration(seconds) * time.Second) }
	lock := func(created any, more string) string {
		return fmt.Sprintf(`{"lockedBy": "night", "createdAt": %v%s}`, created, more)
	}
	at := func(seconds int) string {
		return `"` + ago(seconds).In(time.FixedZone("", 3600)).Format(time.RFC3339Nano) + `"`
	}
	locks := map[string]string{
		"cleaned-default": lock(at(335), ""), "cleaned-short": lock(at(45), `, "expectedDuration": 10`), "cleaned-seconds": lock(ago(400).Unix(), ""),
		"cleaned-windows": "\ufeff" + lock(ago(400).UnixMilli(), `, "expectedDuration": "60"`) + "\r\n",

		"kept-grace": lock(at(305), ""), "kept-long": lock(at(400), `, "expectedDuration": 3600`), "kept-ms": lock(ago(5).UnixMilli(), ""),

		"warned-torn": `{"lockedBy": "ni`, "warned-zone": lock(`"2020-01-01T00:00:00"`, ""),
		"warned-other": `{"createdAt": "2020-01-01T00:00:00Z"}`, "warned-empty": "",
	}
	for name, text := range locks {
		s.place.write("~/locks/"+name, text)
	}
	s.runs("", "ls")
	s.says("warned-torn is left as it is", s.start, "")
	entries, err := journal.Recent(50)
	check(t, err)
	outcomes := map[string]string{}
	for _, e := range entries {
		outcomes[e.Target] += string(e.Outcome)
	}
	for name := range locks {
		want, _, _ := strings.Cut(name, "-")
		_, err := os.Stat(s.path("~/locks/" + name))
		if got := outcomes[s.path("~/locks/"+name)]; (err != nil) != (want == "cleaned") || got != strings.TrimPrefix(want, "kept") {
			t.Errorf("%s: the journal says %q, and the file: %v", name, got, err)
		}
	}
}
