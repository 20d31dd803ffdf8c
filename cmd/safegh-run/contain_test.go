package main_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestRunPassesEverythingThrough(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{
			Line:  `echo in | safegh-run -- sh -c 'cat; echo err >&2; echo three >&3; exit 7' 3>&1`,
			Code:  7,
			Says:  scenario.Says("in\nthree\nerr\n"),
			Omits: scenario.Says("safegh"),
		},
		{Line: `safegh-run printf '[%s]' 'a b' '' --tasks -c`, Then: scenario.Prints("[a b][][--tasks][-c]")},
		{Line: `safegh-run -c '[[ 1 ]] && echo "$((1 + 1))"'`, Then: scenario.Prints("2\n")},
		{
			Name: "the same process",
			Line: `safegh-run -- sh -c 'echo $$ >pid; kill -TERM $$' & wait $!; echo $? $(($! - $(cat pid)))`,
			Then: scenario.Prints("143 0\n"),
		},
		{Name: "a script with no #!", Setup: func(m *scenario.Machine) { m.Write("s", "echo ran") }, Line: "safegh-run ./s", Then: scenario.Prints("ran\n")},
		{Name: "the user's own prefix", Setup: func(m *scenario.Machine) { m.Write("my prefix", "#!/bin/sh\nprintf '[%s]' \"$@\"") },
			Line: `safegh-run --via=./my%20prefix%20--log "echo 'a'"`, Then: scenario.Prints("[--log][echo 'a']")},
		{Line: "safegh-run -- no-such-program", Code: 127, Says: scenario.Says("no-such-program")},
		{Line: "safegh-run -- ./README.md", Code: 126},
		{Line: "safegh-run --version", Says: scenario.Says("safegh-run version ")},
		{Line: "safegh-run", Code: 125, Says: scenario.Says("usage")},
		{Line: "safegh-run --tasks 0 true", Code: 125, Says: scenario.Says("from 1 up")},
		{Line: "safegh-run --memory 512 true", Code: 125, Says: scenario.Says("takes a unit")},
		{Line: "safegh-run -c true false", Code: 125},
		{Line: `safegh-run "sh -c 'exit 7'"`, Code: 7},
		{Line: `printf '#!/bin/sh\nexit 8' >~/job; chmod +x ~/job; safegh-run '~/job'`, Code: 8},
		{Line: `printf '#!/bin/sh\nexit 9' >'a job'; chmod +x 'a job'; safegh-run './a job'`, Code: 9},
		{Name: "set-up fails", Policy: "[run]\ntasks = 'many'", Setup: func(m *scenario.Machine) { m.Write("~/.local/share/safegh", "") },
			Line: "safegh-run echo ran 2>err && grep -c . err && cat err",
			Says: scenario.Says("ran\n1\nsafegh-run: warning: ", "line 2: run.tasks", "gh is not gated")},
		{
			Name: "a manager that does not answer",
			Line: `mkdir -p "$XDG_RUNTIME_DIR/systemd" && touch "$XDG_RUNTIME_DIR/systemd/private" && safegh-run echo ran`,
			Then: scenario.Prints("ran\n"),
		},
	})
}

func TestRunKeepsTheTerminal(t *testing.T) {
	if r := scenario.NewMachine(t).AtTerminal(`safegh-run -c 'test -t 0 -a -t 1 -a -t 2 && read -r x </dev/tty && echo "got $x"'`,
		"it\n"); !strings.Contains(r.Stdout, "got it") {
		t.Error(r)
	}
}

func TestGhInsideRunIsGated(t *testing.T) {
	script := func(text string) func(*scenario.Machine) {
		return func(m *scenario.Machine) { m.Write("bin/gh", "#!/bin/sh\n"+text) }
	}
	scenario.Run(t, []scenario.Case{
		{Line: "safegh-run -c 'gh issue comment 1 -R stranger/widgets --body Hello'", Rule: "foreign-owner"},
		{Line: "safegh-run -- safegh-run -c 'gh pr comment 7 --body Rebased.'", Writes: "addComment", Then: scenario.Logged("sent")},
		{Line: "safegh-run -c 'safegh pr comment 7 --body Rebased.'", Writes: "addComment", Then: scenario.Logged("sent")},
		{Name: "once on PATH", Line: `safegh-run -- safegh-run -c 'echo "$PATH"' | tr : '\n' | grep -c share/safegh/bin`, Then: scenario.Prints("1\n")},
		{
			Name:  "a wrapper that drops only itself",
			Setup: script(`PATH=$(echo "$PATH" | sed "s|$PWD/bin:||") exec gh "$@"`),
			Line:  `PATH=$PWD/bin:$PATH safegh-run gh pr view 7`,
			Says:  scenario.Says("Cache widgets"),
		},
		{
			Name:  "a wrapper that calls safegh",
			Setup: script(`exec safegh "$@"`),
			Line:  `PATH=$PWD/bin:$PATH safegh-run gh pr view 7`,
			Code:  1,
			Says:  scenario.Says("inside itself"),
		},
		{Name: "after Claude Code has put PATH back",
			Line: `echo '{}' | CLAUDE_ENV_FILE=env CLAUDE_CODE_SHELL_PREFIX='/x/safegh-run -c' safegh hook claude SessionStart
			safegh-run -c "export PATH='$PATH'; . ./env; gh issue close 1 -R stranger/widgets"`, Rule: "foreign-owner"},
	})
}

// unprivileged runs a line as a user whom RLIMIT_NPROC binds, in a home of its own.
func unprivileged(t *testing.T, uid uint32, line string) string {
	home, err := os.MkdirTemp("", "safegh-home")
	scenario.Check(t, err)
	defer os.RemoveAll(home)
	cmd := scenario.NewSerialMachine(t).Bash(line)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "PATH=" + scenario.BinDir + ":/usr/bin:/bin"}
	if os.Getuid() == 0 {
		scenario.Check(t, os.Chown(home, int(uid), int(uid)))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

// It is not parallel, since the limit counts whatever else the user starts or ends meanwhile.
func TestRlimit(t *testing.T) {
	const shim = `cat >shim <<'END'
#!/bin/sh
echo "$1" >depth
[ "$1" -ge 300 ] || ./shim $(($1 + 1))
true
END
chmod +x shim
`
	out := unprivileged(t, 61001, shim+`
		./shim 1; echo "free $(cat depth)"
		safegh-run --tasks 40 ./shim 1 2>err; [ "$(cat depth)" -ge 10 -a "$(cat depth)" -lt 200 ] && echo capped
		safegh-run --tasks 60 -c 'a=$(ulimit -u); b=$(safegh-run --tasks 5000 -c "ulimit -Hu"); [ "$b" -le "$a" ] && echo nested
			ulimit -u $((a + 1)) 2>err || echo hard'
		mkdir -p .config/safegh; printf '[run]\ntasks = 40\n' >.config/safegh/policy.toml
		safegh-run --tasks 5000 ./shim 1 2>err; [ "$(cat depth)" -lt 200 ] && echo policy
		[ "$(safegh-run -c "safegh hook claude" <<<'{"tool_name": "Bash", "tool_input": {"command": "git push -f"}}' | grep -c force-push)" = 1 ] && echo hook`)
	if want := "free 300\ncapped\nnested\nhard\npolicy\nhook\n"; out != want {
		t.Errorf("got\n%swant\n%s", out, want)
	}
}

func TestRunLeavesTheHookAlone(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{Line: `safegh-run -c "$(command -v safegh) sweep" >out && safegh-run -- safegh hook claude Stop </dev/null && test ! -e ~/.local/share/safegh/bin`},
		{Line: `safegh-run -c "safegh sweep; true" >out && test -e ~/.local/share/safegh/bin`},
	})
}

func TestSweepReportsAndDoesNotKill(t *testing.T) {
	const (
		leave = `safegh-run -c 'sleep 60 >&- 2>&- & echo $! >pid'; trap 'kill $(cat pid)' EXIT; `
		end   = ` | safegh hook claude SessionEnd; kill -0 $(cat pid) && safegh log | grep -cw $(cat pid)`
		found = ` | grep -cw "kill.* $(cat pid)"; kill -0 $(cat pid)`
	)
	scenario.Run(t, []scenario.Case{
		{Name: "at the end", Line: `CLAUDE_CODE_SESSION_ID=end-1 ` + leave + `echo '{"session_id": "end-1", "reason": "other"}'` + end, Then: scenario.Prints("1\n")},
		{Name: "another session's end", Line: `CLAUDE_CODE_SESSION_ID=end-2 ` + leave + `echo '{"session_id": "end-3"}'` + end, Code: 1},
		{Name: "the agent goes on", Line: `CLAUDE_CODE_SESSION_ID=end-4 ` + leave + `echo '{"session_id": "end-4", "reason": "clear"}'` + end, Code: 1},
		{Name: "by hand, after the agent", Line: leave + "safegh sweep" + found, Then: scenario.Prints("1\n")},
		{Name: "by hand, a live session", Line: "CODEX_THREAD_ID=live " + leave + "safegh sweep" + found, Then: scenario.Prints("0\n")},
	})
}
