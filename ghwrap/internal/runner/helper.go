package runner

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/remote"
)

// A run's folder holds links to safegh, and files by which the run and its links tell each other things.
const (
	helperName = "safegh-helper" // is GH_PATH, which gh gives to git and to extensions
	binName    = "bin"           // has links named git and gh, and is first on PATH if they are needed

	dryRunFile     = "dry-run"
	tokenShownFile = "token-shown"

	noEditor  = "--no-editor"
	noBrowser = "--no-browser"
)

// linkHelpers makes the helper, and a link in bin for each of programs.
func linkHelpers(dir string, programs []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if len(programs) > 0 {
		err = os.Mkdir(filepath.Join(dir, binName), 0o700)
	}
	for _, name := range programs {
		err = errors.Join(err, os.Symlink(self, filepath.Join(dir, binName, name)))
	}
	return errors.Join(err, os.Symlink(self, filepath.Join(dir, helperName)))
}

// RunHelper does the job of one of the links that [Command.Run] or `safegh connect` makes, if argv
// shows that the process was started through one.
func RunHelper(argv []string) (isHelper bool, err error) {
	name, args := filepath.Base(argv[0]), argv[1:]
	switch {
	case name == "git":
		return true, runGit(argv[0], args)
	case name == connect.ProxyName:
		return true, connect.Proxy(argv[0])
	case name == remote.RelayName && len(args) == 1:
		return true, remote.Relay(args[0])
	case name != helperName:
		return false, nil
	case len(args) == 3 && args[0] == "auth" && args[1] == "git-credential":
		if args[2] != "get" {
			return true, nil // git may neither store nor erase gh's token
		}
		return true, giveCredential(filepath.Dir(argv[0]))
	case len(args) > 0 && args[0] == noEditor:
		return true, errors.New("no editor is started without a terminal; flags such as --body-file take the text")
	case len(args) == 2 && args[0] == noBrowser:
		_, err := fmt.Println(printable.Line(args[1]))
		return true, err
	}
	// An extension calls gh, and its environment still names the gate.
	noteTokenShown(args)
	return true, program.Exec("gh", args)
}

// enclosingFolders returns those of the runs whose links are in one of bins or on PATH, innermost first.
func enclosingFolders(bins ...string) (dirs []string) {
	for _, bin := range append(bins, filepath.SplitList(os.Getenv("PATH"))...) {
		if dir := filepath.Dir(bin); filepath.Base(bin) == binName && hasFile(dir, helperName) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// noteTokenShown tells the enclosing run if gh is about to print the dummy token.
func noteTokenShown(args []string) {
	if CommandName(args) != "auth token" {
		return
	}
	for _, dir := range enclosingFolders() {
		_ = os.WriteFile(filepath.Join(dir, tokenShownFile), nil, 0o600) // at worst a note is lost
	}
}

func hasFile(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// runGit keeps git off the run's proxy. In a dry run it reports success for a push,
// so that gh goes on to the write that follows it.
func runGit(link string, args []string) error {
	runs := enclosingFolders(filepath.Dir(link))
	isDryRun := slices.ContainsFunc(runs, func(dir string) bool { return hasFile(dir, dryRunFile) })
	if command := gitCommand(args); isDryRun && len(command) > 0 && command[0] == "push" {
		skipped := printable.Command(append([]string{"git"}, command...)...)
		fmt.Fprintln(os.Stderr, "safegh: dry run: skipped", printable.Line(skipped))
		return nil
	}
	for _, dir := range runs {
		restoreOuter(dir)
	}
	return program.Exec("git", args)
}

// gitCommand returns what follows git's own flags.
func gitCommand(args []string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		takesValue := slices.Contains([]string{"-c", "-C", "--git-dir", "--work-tree", "--namespace"}, args[0])
		if takesValue && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}
