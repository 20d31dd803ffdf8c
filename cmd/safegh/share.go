//go:build share

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/manpage"
	"github.com/safegh/safegh/internal/program"
)

// With the tag "share" this is not safegh, but a program that writes safegh's
// man pages and completions into the folder that its argument names.
func init() {
	err := errors.New("usage: go run -tags share ./cmd/safegh DIR")
	if len(os.Args) == 2 {
		err = writeShare(os.Args[1])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitError)
	}
	os.Exit(exitOK)
}

func writeShare(dir string) (err error) {
	write := func(path string, content []byte) {
		path = filepath.Join(dir, path)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644),
			os.Chmod(path, 0o644))
	}
	root := new(app).commands()
	for shell, path := range map[string]string{
		"bash": "bash-completion/completions/safegh",
		"zsh":  "zsh/site-functions/_safegh",
		"fish": "fish/vendor_completions.d/safegh.fish",
	} {
		var script bytes.Buffer
		err = errors.Join(err, writeCompletion(&script, root, shell))
		write(path, script.Bytes())
	}

	page := func(cmd *cobra.Command, more []manpage.Section, seeAlso ...string) {
		// make uninstall knows safegh's pages from others by this line.
		const mark = `.\" Generated from safegh's help.` + "\n"
		write("man/man1/"+manpage.Name(cmd)+".1", append([]byte(mark), manpage.Render(cmd, "safegh", more, seeAlso...)...))
	}
	describeHook(root)
	for _, cmd := range manpage.Commands(root) {
		page(cmd, nil, "safegh")
	}
	page(describeRoot(root), rootSections, "safegh-run", "gh")
	page(describeRunner(), runnerSections, "safegh", "safegh-doctor", "safegh-sweep")
	return err
}

// describeRoot adds what safegh's help leaves to gh's.
func describeRoot(root *cobra.Command) *cobra.Command {
	root.Use, root.DisableFlagsInUseLine = synopsis, true
	root.Short = "the GitHub CLI, with a check on every write"
	root.Long = summary + `

It runs the gh that is on PATH, which must be ` + program.OldestGh + ` or later and logged in. Reads pass
untouched. A refusal names its rule, says what was seen, and gives the way on.
Every command of gh works, beside those below.`
	root.Example = `  safegh issue comment 1 --body "Fixed in 9c1185a5."
  safegh --dry-run pr merge 7 --squash
  safegh pr reply 7 --match "nil dereference" --body "Guarded."`
	root.Flags().Bool(dryRunFlag, false, dryRunUsage)
	root.Flags().Bool("version", false, `Print gh's version. "safegh version" names safegh's too`)
	return root
}

var rootSections = []manpage.Section{
	{Title: "EXIT STATUS", Text: strings.Join(strings.Fields(exitCodes), " ")},
	{Title: "FILES", Text: `  ~/.config/safegh/policy.toml  the user's policy, which is optional
  .safegh.toml                  a checkout's stricter rules
  ~/.local/state/safegh/        the journal and seen IDs
  ~/.local/share/safegh/        guard modes, records of installs and the gh link

XDG_CONFIG_HOME, XDG_STATE_HOME and XDG_DATA_HOME move these folders.`},
}

// describeHook adds the small program to the page of "safegh hook", which has that program's name.
func describeHook(root *cobra.Command) {
	cmd, _, _ := root.Find([]string{"hook"})
	cmd.Example = "  safegh hook claude <event.json\n  safegh-hook claude <event.json"
	cmd.Long += `

safegh-hook takes the same arguments, or --version. It starts safegh for the rare
event that needs gh's configuration or the network, and denies such a call if it cannot.`
}

// describeRunner stands in for safegh-run, which has no tree of commands.
func describeRunner() *cobra.Command {
	cmd := &cobra.Command{
		Use: "safegh-run [--gate] [--tasks N] [--memory SIZE] -- COMMAND [ARG...]\n" +
			"safegh-run [--gate] [--tasks N] [--memory SIZE] -c LINE\n" +
			"safegh-run LINE\n" +
			"safegh-run --version",
		Short: "run a command under caps on its tasks and memory, with gh gated",
		Long: `Run a command under the policy's caps, which all runs of one agent session share.
The flags can only tighten them. Inside it, gh on PATH leads to safegh.

With -c, LINE runs in your shell if that is bash or zsh, and else in bash. So does a
lone argument that is shell text, which is how Claude Code passes a line.

On Linux with a systemd user manager and cgroup v2, tasks, memory and swap are capped.
Elsewhere only tasks are, and not for root. "safegh doctor" says which is in force.
If set-up fails, the command still runs, after one warning.

A session is known by the agent's own variable, such as CLAUDE_CODE_SESSION_ID. Without
one, the outermost run is the session. "systemctl --user status safegh.slice" lists them.

With --gate, every client that honours HTTPS_PROXY meets the gate, git included, and
gets a stand-in for your token. If the gate dies, requests fail.`,
		Example:               "  safegh-run -- codex\n  safegh-run --tasks 64 --memory 2G -- make test",
		DisableFlagsInUseLine: true,
	}
	cmd.Flags().Bool("gate", false, "Check the requests of every client, through a private HTTPS proxy")
	cmd.Flags().String("tasks", "", "Allow at most `N` processes and threads")
	cmd.Flags().String("memory", "", "Allow at most this `SIZE` of memory, such as 512M, 4G or 10%")
	return cmd
}

var runnerSections = []manpage.Section{
	{
		Title: "EXIT STATUS",
		Text: "125 means bad arguments, 126 that the command cannot be run, and 127 that it was not found. " +
			"Any other is the command's.",
	},
}
