package installtest

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// clone copies what make needs into a repository with one commit, no tag and no remote, which becomes $CLONE.
func (m *machine) clone() {
	dir := filepath.Join(m.t.TempDir(), "a clöne")
	for _, pattern := range []string{".gitignore", "Makefile", "go.*", "cmd", "ghwrap", "graphql", "hook", "internal", "owners", "review"} {
		paths, err := fs.Glob(os.DirFS(moduleRoot), pattern)
		check(m.t, errors.Join(err, os.MkdirAll(dir, 0o700)))
		for _, path := range paths {
			if text, err := os.ReadFile(filepath.Join(moduleRoot, path)); err == nil {
				check(m.t, os.WriteFile(filepath.Join(dir, path), text, 0o600))
			} else {
				check(m.t, os.CopyFS(filepath.Join(dir, path), os.DirFS(filepath.Join(moduleRoot, path))))
			}
		}
	}
	// The build shares this user's caches, and downloads nothing.
	out, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	check(m.t, err)
	caches := strings.Split(string(out), "\n")
	m.env = append(m.env, "CLONE="+dir, "GOCACHE="+caches[0], "GOMODCACHE="+caches[1], "GOPROXY=off")
	m.must(`go telemetry off; cd "$CLONE"; git init -q; git add .; git commit -qm Start`)
}

func TestMakeInstall(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "mona's prögrams")
	m.clone()
	version := "safegh version 0.0.0+1.g" + strings.TrimSpace(m.must(`git -C "$CLONE" rev-parse --short HEAD`)) + " ("
	m.must(`umask 077; make -C "$CLONE" install "PREFIX=~/mona's prögrams"`)
	if status := m.must(`git -C "$CLONE" status --short`); status != "" {
		t.Errorf("the build has changed the clone:\n%s", status)
	}
	m.must(`rm -rf "$CLONE"`)

	holds(t, m.root)
	m.expect(m.must("safegh version"), version, ", at "+m.GH)
	m.doesItsJob()
	t.Run("man", func(t *testing.T) { testManual(newMachine(t, m.root)) })
	for shell, script := range completers {
		t.Run(shell, func(t *testing.T) {
			needs(t, shell)
			if _, err := os.Stat(bashCompletion); err != nil && shell == "bash" {
				t.Skip(err)
			}
			m := newMachine(t, m.root)
			for line, want := range map[string][]string{"safegh pr re": {"reply", "review"}, "safegh pr reply --bo": {"--body-file"}, "safegh ver": {"version"}} {
				m.env = append(m.env, "LINE="+line)
				m.expect(m.must(shell+` -c "$1"`, script), want...)
			}
		})
	}
}

func testManual(m *machine) {
	needs(m.t, "man")
	man := func(page string) string {
		out := m.must(`MANWIDTH=200 MANROFFOPT=-ww man -M "$ROOT/share/man" "$1"`, page)
		if strings.Contains(out, "warning: ") {
			m.t.Errorf("%s:\n%s", page, out)
		}
		return regexp.MustCompile(".\b").ReplaceAllString(out, "")
	}
	flags := func(help string) []string {
		return regexp.MustCompile(` --[a-z-]+`).FindAllString(strings.ReplaceAll(help, "--help", ""), -1)
	}
	own, _, _ := strings.Cut(m.must("safegh --help"), "Every command of gh")
	commands := regexp.MustCompile(`(?m)^  ([a-z -]+): `).FindAllStringSubmatch(own, -1)
	if len(commands) < 20 {
		m.t.Fatalf("too few commands in\n%s", own)
	}
	overview := man("safegh")
	for _, command := range commands {
		page := "safegh-" + strings.ReplaceAll(command[1], " ", "-")
		m.expect(overview, page+"(1)")
		m.expect(man(page), append(flags(m.must("safegh help "+command[1])), "safegh "+command[1])...)
	}
	for line := range strings.Lines(m.must("safegh-run --help")) {
		if at := strings.Index(line, "safegh-run "); at >= 0 {
			m.expect(man("safegh-run"), line[at:])
		}
	}
}

const bashCompletion = "/usr/share/bash-completion/bash_completion"

// completers print what each shell offers for $LINE, once it has found the script as docs/install.md says.
var completers = map[string]string{
	"bash": `XDG_DATA_DIRS=$ROOT/share; . ` + bashCompletion + `; _completion_loader safegh
		read -ra COMP_WORDS <<<"$LINE"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMP_LINE=$LINE COMP_POINT=${#LINE}
		__start_safegh; echo "${COMPREPLY[@]}"`,
	"fish": `set -p fish_complete_path $ROOT/share/fish/vendor_completions.d; complete -C $LINE`,
	// zsh completes only at a terminal.
	"zsh": `zmodload zsh/zpty; TERM=vt100 zpty z zsh -fi
		zpty -w z 'fpath=($ROOT/share/zsh/site-functions $fpath); autoload compinit; compinit -uD; unsetopt list_ambiguous; echo $((6*7))ready'
		zpty -r z out '*42ready*'
		zpty -w z "$LINE"$'\t\C-aecho $((6*7))done '
		zpty -r z out '*42done*'; print -r -- $out; zpty -d z`,
}

func TestMakeUninstall(t *testing.T) {
	t.Parallel()
	m := newMachine(t, ".local")
	m.clone()
	const page = `"$ROOT/share/man/man1/safegh-`
	m.must(`cd "$CLONE"; make install PREFIX=~/.local; echo mine >` + page + `mine.1"; cp ` + page + `log.1" ` + page + `dropped.1"`)

	m.must(`cd "$CLONE"; git tag v1.2.0; make install PREFIX=~/.local`)
	m.expect(m.must("safegh version"), "safegh version 1.2.0 (")
	m.must(`test ! -e ` + page + `dropped.1"`)

	const uninstall = `make -C "$CLONE" uninstall PREFIX=~/.local`
	m.expect(m.must("safegh install claude; "+uninstall+" || test -x ~/.local/bin/safegh"), "An agent still calls this safegh")
	m.must("safegh uninstall; " + uninstall + "; rm -rf ~/.local/state ~/.local/share/safegh")
	if left := files(t, m.root); len(left) != 1 || left["share/man/man1/safegh-mine.1"] == 0 {
		t.Errorf("want only the user's own page, and these are left: %v", left)
	}
	m.expect(m.must(uninstall), "There is no "+m.root+"/bin/safegh")
}

func TestDestdir(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "prefix")
	m.clone()
	stage := filepath.Join(m.Home, "stäge d")
	const places = ` -C "$CLONE" "DESTDIR=~/stäge d" PREFIX="$ROOT"`
	m.must("make install" + places + `; test ! -e "$ROOT"`)
	holds(t, filepath.Join(stage, m.root), "share/man/man1/safegh.1", "share/zsh/site-functions/_safegh")
	m.expect(m.must("! make uninstall"+places+" PREFIX="), "PREFIX: is empty")
	m.must("make uninstall" + places)
	if left := files(t, stage); len(left) > 0 {
		t.Errorf("these are left: %v", left)
	}
}
