package hook_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/safegh/safegh/hook"
	"github.com/safegh/safegh/internal/guard"
)

func (p *place) mode(name, dir string, limit int) {
	p.t.Helper()
	check(p.t, os.MkdirAll(p.path(dir), 0o700))
	check(p.t, guard.Set(guard.Mode{Root: p.dir, Name: name, Dir: p.path(dir), Cap: limit}))
}

func TestModesInEachAgent(t *testing.T) {
	eachAgent(t, func(s speaker) {
		s.runs("", "rm -rf build")
		s.writes("", "../x")

		s.mode(guard.Careful, ".", 0)
		s.runs(only(s.warns, "warning (careful)"), "rm -rf build")
		s.runs("", "rm a.o")

		s.mode(guard.Freeze, "src", 0)
		s.writes("refused (freeze)", "README.md")
		s.writes("", "src/a.go")
		s.runs("", "echo x > README.md; rm -rf build")

		s.mode(guard.Full, "src", 3)
		s.runs("refused (freeze)", "echo x > README.md")
		s.runs("", "echo x > src/a.go")
		s.runs("", "ls")
		s.runs("## Resume", "ls")
		s.writes("refused (call-cap)", "src/a.go")
		s.writes("", "STATUS.md")
		s.says("", s.prompt, "")
		s.runs("", "ls")
	})
}

func TestCareful(t *testing.T) {
	p := newPlace(t)
	p.mode(guard.Careful, ".", 0)
	p.lines("warn careful",
		"rm -rf build", "sudo rm -f -R build", "find . -name out | xargs rm --recursive", "git reset --hard HEAD~1", "git -C . clean -xdf",
		`psql -c "drop table users"`, "mysql app <<'E'\nBEGIN;\nTRUNCATE orders;\nE", "echo 'DROP DATABASE x;' | sqlite3 a.db",
		`docker exec db psql -c 'select 1; truncate t'`,
		"git push", "npm publish", "cargo publish", "twine upload dist/*", "docker push acme/app", "safegh pr comment 7 -b Done",
		"curl -d x=1 https://example.com", "scp a host:", "aws s3 cp a s3://b/", "echo hi | mail a@example.com",
		"echo x > ../other.txt", "cp a ~/b", `echo '{"compilerOptions": {"strict": false}}' > tsconfig.json`)
	p.lines("pass",
		"rm -f a.o", "git reset --soft HEAD~1", "git clean -nf", "grep -r 'DROP TABLE' .", "echo truncate table x", "truncate -s0 log",
		`psql -c "select 'truncated'"`,
		"git commit -m 'rm -rf; DROP TABLE x'", "git push --dry-run", "npm publish --dry-run", "npm install publish", "dotnet publish",
		"docker pull x", "safegh pr view 7",
		"curl https://example.com", "curl -d x=1 localhost:3000", "scp host:a .", "aws s3 cp s3://b/a .", "echo x > out.txt 2>/dev/null", "cat ../other.txt")
	p.lines("force-push", "git push -f")
	p.expect("warn careful", "mail", p.tool("mcp__slack__send_message", object{}))
}

func TestCarefulOfConfiguration(t *testing.T) {
	p := newPlace(t)
	p.mode(guard.Careful, ".", 0)
	const golangci = "linters:\n  enable:\n    - errcheck\n    - govet\n  disable:\n    - lll\n"
	for _, c := range []struct{ file, strict, loose string }{
		{"tsconfig.json", `{"strict": true, "target": "es5"}`, `{"strict": false, "target": "es5"}`},
		{"tsconfig.json", `{"noImplicitAny": true, "a": 1}`, `{"a": 1}`},
		{"tsconfig.json", "{\n\"strict\": true\n}", "{\n// \"strict\": true\n}"},
		{"mypy.ini", "strict = True", "strict = False"},
		{".eslintrc.json", `{"rules": {"eqeqeq": "error"}}`, `{"rules": {"eqeqeq": "off"}}`},
		{"eslint.config.js", `rules: {'no-eval': ['error', {}], a: 1}`, `rules: {a: 1}`},
		{".golangci.yml", golangci, strings.Replace(golangci, "    - govet\n", "", 1)},
		{".golangci.yml", golangci, golangci + "    - unused\n"},
		{"pyproject.toml", "[tool.ruff]\nignore = [\"E501\"]\n", "[tool.ruff]\nignore = [\"E501\", \"F401\"]\n"},
		{"server.js", `"script-src 'self'"`, `"script-src 'self' 'unsafe-inline'"`},
		{"nginx.conf", `"default-src 'self';"`, `"default-src *;"`},
		{"index.html", `<meta http-equiv="Content-Security-Policy"><p>`, `<p>`},
	} {
		p.write(c.file, c.strict)
		p.expect("warn careful", c.loose, p.tool("Write", object{"file_path": c.file, "content": c.loose}))
		p.expect("warn careful", c.loose, p.tool("Edit", object{"file_path": c.file, "old_string": c.strict, "new_string": c.loose}))
		p.write(c.file, c.loose)
		p.expect("pass", c.strict, p.tool("Write", object{"file_path": c.file, "content": c.strict}))
	}
	for file, edit := range map[string][2]string{
		"pyproject.toml": {`dependencies = ["a", "b"]`, `dependencies = ["a"]`}, "tsconfig.json": {`"es5"`, `"es2022"`},
		"notes.md": {"", "Never use 'unsafe-inline'."}, "main.go": {"strict: true", "strict: false"},
	} {
		p.expect("pass", file, p.tool("Edit", object{"file_path": file, "old_string": edit[0], "new_string": edit[1]}))
	}
}

func TestFreezeResolvesPaths(t *testing.T) {
	p := newPlace(t)
	p.mode(guard.Full, "src", 1000)
	p.write("lib/deep/a", "")
	for link, target := range map[string]string{"src/out": "../lib/deep", "src/dangling": "../nowhere", "in": "src"} {
		check(t, os.Symlink(target, p.path(link)))
	}
	for want, paths := range map[string]string{
		"freeze": "a src/../a src-old/a src/out/a src/dangling src/out/../a src/new/../../a /etc/a",
		"pass":   "src/a src/new/deep/a lib/../src/a in/a STATUS.md",
	} {
		for path := range strings.FieldsSeq(paths) {
			p.expect(want, path, p.tool("Write", object{"file_path": path, "content": ""}))
			p.lines(want, "echo > "+path, "tee -a "+path, "cp src/a "+path)
		}
	}
	p.lines("freeze", "mv lib/deep/a src/", "ln -s a b", "rm a", "sed -i s/a/b/ a", "cd lib && touch a", "dd of=/dev/sda", "git checkout -- a",
		"rm src/out/a", `echo > "$OUT"`, "mkdir lib/x")
	p.lines("pass", "cp lib/deep/a src/", "ls >/dev/null 2>&1 | tee /dev/stderr", "sed s/a/b/ a", "cd src && rm a", "rm src/out",
		`touch "src/$name"`, "git commit -am x")
}

func TestAModeBelongsToItsWorktree(t *testing.T) {
	p := newPlace(t)
	p.mode(guard.Freeze, "src", 0)
	p.git("worktree", "add", "--quiet", p.path("nested"))
	p.write("vendor/lib/.git", "gitdir: ../../.git/modules/lib\n")
	frozen := p.dir
	for _, c := range [][2]string{{p.Checkout, "pass"}, {p.path("nested"), "pass"}, {p.Home, "pass"}, {p.path("vendor/lib"), "freeze"},
		{p.path("src"), "pass"}, {p.Home, "freeze"}} {
		p.dir = c[0]
		p.expect(c[1], c[0], p.tool("Write", object{"file_path": "a", "content": ""}))
	}
	p.dir = frozen
	files, _ := filepath.Glob(p.path("~/.local/share/safegh/guard/*"))
	check(t, os.WriteFile(files[0], []byte("{"), 0o600))
	p.lines("pass", "ls")
	p.expect("freeze", "a damaged mode", p.shell("touch src/a"), "cannot be read")
}

func TestTighteningAndLoosening(t *testing.T) {
	p := newPlace(t)
	p.lines("pass", "safegh guard careful", "safegh guard freeze", "safegh guard full src --cap 900", "safegh guard status", "safegh guard")
	p.mode(guard.Freeze, "src", 0)
	p.lines("pass", "safegh guard freeze src/a", "cd src && safegh guard full")
	p.lines("self-grant", "safegh guard off", "safegh guard careful", "safegh guard freeze", "safegh guard full lib",
		"safegh guard freeze src/..", `safegh guard "$MODE"`, `safegh guard freeze "$D"`)
	p.mode(guard.Full, "src", 40)
	p.lines("pass", "safegh guard full src --cap=40", "safegh guard --cap 5 full src")
	p.lines("self-grant", "safegh guard freeze src", "safegh guard full src", "safegh guard full src --cap 41", "safegh guard full src --cap $N")
}

func TestTheCap(t *testing.T) {
	p := newPlace(t)
	p.mode(guard.Full, ".", 10)
	var (
		passed atomic.Int32
		calls  sync.WaitGroup
	)
	for range 25 {
		calls.Go(func() {
			if p.shell("ls") == (answer{}) {
				passed.Add(1)
			}
		})
	}
	if calls.Wait(); passed.Load() != 10 {
		t.Errorf("%d parallel calls passed", passed.Load())
	}
	p.lines("pass", "cat > STATUS.md <<'E'\n## Resume\nE", "cat STATUS.md", "echo more | tee -a STATUS.md")
	p.lines("call-cap", "echo x > STATUS.md; make", "echo $(make) > STATUS.md", "cat a > STATUS.md", "echo > a/STATUS.md", "rm STATUS.md",
		"echo hi", "git commit -am x")
	p.expect("pass", "reading it", p.tool("Read", object{"file_path": "STATUS.md"}))
	p.expect("call-cap", "another tool", p.tool("WebSearch", object{}))

	p.session = "two"
	p.lines("pass", "ls")
	p.session = "one"
	p.git("-C", p.dir, "reset", "--quiet", "--hard", "HEAD~1")
	p.lines("call-cap", "ls")
	p.git("-C", p.dir, "commit", "--quiet", "--allow-empty", "-m", "Progress")
	p.git("-C", p.dir, "switch", "--quiet", "-c", "next")
	p.lines("pass", "ls")
}

func TestAShellPatchIsAFileTool(t *testing.T) {
	p := newPlace(t)
	p.mode(guard.Freeze, "src", 0)
	patch := func(headers string) string {
		return "apply_patch <<'E'\n*** Begin Patch\n" + headers + "\n*** End Patch\nE"
	}
	p.lines("freeze", patch("*** Delete File: README.md"), patch("*** Update File: src/a\n*** Move to: a"))
	p.lines("freeze", patch("*** Update File: a\n*** Move to: src/a"), patch("  *** Add File: a"))
	p.lines("pass", patch("*** Add File: src/a\n+*** Add File: a"), "cd src && "+patch("*** Add File: a"))
}

func TestExplainRemembersNothing(t *testing.T) {
	p := newPlace(t)
	p.mode(guard.Full, ".", 1)
	p.policy("[[log]]\nfile = 'LOG.md'\ncovers = ['src']")
	for range 3 {
		if _, d := hook.Explain(t.Context(), "touch src/a", p.dir); d != nil {
			t.Error(d.Text())
		}
	}
	if state, _ := filepath.Glob(p.path("~/.local/share/safegh/*")); len(state) != 1 {
		t.Errorf("more than the mode is stored: %v", state)
	}
}

func TestACallThatCursorSendsThriceCountsOnce(t *testing.T) {
	p := newPlace(t)
	p.mode(guard.Full, ".", 2)
	for call := 1; call <= 3; call++ {
		for _, via := range [][2]string{{"cursor", "preToolUse"}, {"claude", "preToolUse"}, {"cursor", "beforeShellExecution"}} {
			out := p.send(via[0], object{"conversation_id": "c", "cwd": p.dir, "hook_event_name": via[1], "command": "ls",
				"tool_name": "Shell", "tool_input": object{"command": "ls"}})
			if (out != "{}\n") != (call == 3) {
				t.Errorf("call %d by %v: %q", call, via, out)
			}
		}
	}
}
