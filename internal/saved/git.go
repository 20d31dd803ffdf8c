package saved

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A git runs commands in one folder, with the repository's hooks and the network off.
type git struct {
	ctx      context.Context
	dir      string
	settings []setting
}

type setting struct{ key, value string }

func newGit(ctx context.Context, dir string) git {
	return git{ctx: ctx, dir: dir, settings: []setting{
		{"core.hooksPath", os.DevNull},
		{"core.fsmonitor", "false"},
		{"core.quotePath", "true"},
		{"log.showSignature", "false"},
		{"protocol.allow", "never"},
	}}
}

// withoutFilters turns off the programs through which git would pass a file to compare it.
func (g git) withoutFilters() git {
	keys, _ := g.run("config", "--null", "--name-only", "--get-regexp", `^filter\.`) // it fails if there are none
	g.settings = slices.Clone(g.settings)
	for _, key := range records(keys) {
		g.settings = append(g.settings, setting{key, ""})
	}
	return g
}

func (g git) run(args ...string) (string, error) { return g.feed(nil, args...) }

func (g git) feed(in io.Reader, args ...string) (string, error) {
	var out strings.Builder
	err := g.stream(in, &out, args...)
	return strings.TrimSuffix(out.String(), "\n"), err
}

func (g git) stream(in io.Reader, out io.Writer, args ...string) error {
	var stderr strings.Builder
	cmd := exec.CommandContext(g.ctx, "git", args...)
	cmd.Dir, cmd.Env = g.dir, g.environment()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, &stderr
	cmd.WaitDelay = 250 * time.Millisecond
	err := cmd.Run()
	switch {
	case err == nil:
		return nil
	case g.ctx.Err() != nil:
		return g.ctx.Err()
	case stderr.Len() > 0:
		line, _, _ := strings.Cut(strings.TrimPrefix(stderr.String(), "fatal: "), "\n")
		return fmt.Errorf("git says: %s", line)
	}
	return err
}

// environment leaves out what would point git at another repository, and adds the settings.
func (g git) environment() []string {
	dropped := []string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_CONFIG"}
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(dropped, name)
	})
	var count int
	_, _ = fmt.Sscan(os.Getenv("GIT_CONFIG_COUNT"), &count) // the user's own, such as safe.directory, stay
	for _, s := range g.settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.key))
		env = append(env, fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.value))
		count++
	}
	// Without optional locks, git status does not rewrite the index.
	return append(env, fmt.Sprint("GIT_CONFIG_COUNT=", count), "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")
}

func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// resolve returns the object that a revision names, or "".
func (g git) resolve(revision string) string {
	id, _ := g.run("rev-parse", "--quiet", "--verify", "--end-of-options", revision)
	return id
}

// A change is one line of git status.
type change struct {
	path        string
	head, index blob
	// staged is set if the index differs from HEAD, and edited if the file differs from the index.
	staged, edited bool
	untracked      bool
}

func (g git) status(paths []string, untracked bool) ([]change, error) {
	args := []string{"status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=all", "-uno"}
	if untracked {
		args = append(args, "-uall")
	}
	out, err := g.run(slices.Concat(args, []string{"--"}, paths)...)
	var changes []change
	for _, line := range records(out) {
		switch line[0] {
		case '1': // 1 XY sub modeHead modeIndex modeFile idHead idIndex path
			if f := strings.SplitN(line, " ", 9); len(f) == 9 && f[2][0] != 'S' {
				changes = append(changes, change{
					path: f[8], head: newBlob(f[3], f[6]), index: newBlob(f[4], f[7]),
					staged: f[1][0] != '.', edited: f[1][1] != '.',
				})
			}
		case 'u': // u XY sub modeBase modeOurs modeTheirs modeFile idBase idOurs idTheirs path
			if f := strings.SplitN(line, " ", 11); len(f) == 11 && f[2][0] != 'S' {
				ours, theirs := newBlob(f[4], f[8]), newBlob(f[5], f[9])
				changes = append(changes, change{path: f[10], head: ours, index: theirs, edited: true})
			}
		case '?':
			changes = append(changes, change{path: line[2:], edited: true, untracked: true})
		}
	}
	return changes, err
}

// A difference is a path at which a commit and the index differ.
type difference struct{ commit, index blob }

func (g git) differences(commit string, paths []string) (map[string]difference, error) {
	args := []string{"diff-index", "--cached", "--raw", "-z", "--no-renames", "--ignore-submodules=all", commit, "--"}
	out, err := g.run(append(args, paths...)...)
	found := map[string]difference{}
	for pair := range slices.Chunk(records(out), 2) {
		// :modeCommit modeIndex idCommit idIndex status
		if f := strings.Fields(strings.TrimPrefix(pair[0], ":")); len(f) == 5 && len(pair) == 2 {
			found[pair[1]] = difference{commit: newBlob(f[0], f[2]), index: newBlob(f[1], f[3])}
		}
	}
	return found, err
}

// stashes lists the repository's, newest first.
func (g git) stashes() ([]stash, error) {
	out, err := g.run("log", "--walk-reflogs", "-z", "--format=%H %gs", "--ignore-missing", "refs/stash", "--")
	var all []stash
	for _, line := range records(out) {
		commit, message, _ := strings.Cut(line, " ")
		all = append(all, stash{Commit: commit, Message: message})
	}
	return all, err
}
