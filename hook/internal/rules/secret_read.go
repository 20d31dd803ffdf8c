package rules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/decision"
)

// secretRead finds a secret on its way to the agent's transcript, to another file or to another machine.
func secretRead(c *call) *finding {
	for _, path := range c.Call.Reads {
		kind := c.secretAt(path)
		isSource := kind == envFile && c.isShared(path)
		if kind != noSecret && !isSource {
			return leak(c.Call.Tool+" would show "+show(path), kind)
		}
	}
	t := &tracer{call: c, contents: map[string]content{}, opened: map[*shell.Stream]bool{}}
	folders := map[string]bool{} // that the line has made so far
	return first(c.Commands, func(cmd *shell.Command) *finding {
		if g, _ := programs.ReadGit(cmd); cmd.Name == "mkdir" || wordlist.OneOf(g.Command, "worktree clone") {
			for _, word := range cmd.Args {
				folders[cmd.Path(word.Text)] = true
			}
		}
		if f := t.printedSecret(cmd); f != nil {
			return f
		}
		for _, name := range append(programs.SentFiles(cmd), c.strayCopies(cmd, folders)...) {
			if kind := t.secretIn(cmd, name); kind != noSecret {
				return leak(cmd.Name+" would copy or send "+show(name), kind)
			}
		}
		t.noteWrites(cmd)
		return cmp.Or(t.shownToken(cmd), t.loggedSecret(cmd), t.laterLinesInListing(cmd))
	})
}

// printedSecret finds a secret file that cmd prints, or reads into a variable that is printed later.
func (t *tracer) printedSecret(cmd *shell.Command) *finding {
	for _, name := range programs.PrintedFiles(cmd) {
		kind := t.secretAt(cmd.Path(name))
		holdsSettings := kind == envFile || kind == settingsFile
		if kind == noSecret || (holdsSettings && t.picksPlainLines(cmd, cmd.Path(name))) {
			continue
		}
		if kind = t.secretIn(cmd, name); kind != noSecret && !hidesValues(cmd, kind) && t.escapes(cmd.Stdout, kind) {
			return leak(cmd.Name+" would print "+show(name), kind)
		}
		if kind != envFile {
			continue
		}
		if f := t.laterLinesInFile(cmd, cmd.Path(name)); f != nil {
			return f
		}
	}
	if wordlist.OneOf(cmd.Name, "read mapfile readarray") && cmd.Stdin.Kind == shell.File {
		if kind := t.secretAt(cmd.Stdin.Path); kind != noSecret && t.passedOn(cmd.Stdin, kind) {
			return leak("what is read from "+show(cmd.Stdin.Path)+" would be printed", kind)
		}
	}
	return nil
}

// shownToken finds gh's token being printed or posted.
func (t *tracer) shownToken(cmd *shell.Command) *finding {
	// Under set -x the shell prints what $(…) gave, even in an assignment.
	traced := cmd.Traced && cmd.Stdout.Kind == shell.Capture
	switch {
	case printsToken(cmd) && (traced || t.escapes(cmd.Stdout, ghToken)),
		listsToken(cmd) && t.escapes(cmd.Stdout, envFile),
		slices.ContainsFunc(programs.SentWords(cmd), holdsToken):
		f := leak(brief(cmd)+" would print or send a secret", ghToken)
		if slices.ContainsFunc(t.Commands, func(other *shell.Command) bool { return len(programs.DebugLogs(other)) > 0 }) {
			f.ways = slices.Insert(f.ways, 0, decision.Way{Says: debugHint})
		}
		return f
	}
	return nil
}

const debugHint = "Debug output repeats what a command is given: curl -v and --trace, wget -d, http -v, set -x and " +
	"their like. The command passes without it, and curl -i shows the answer's headers alone."

// loggedSecret finds a debug log that would show the token's variable, a secret file or a stored login.
// What comes from another command is found by following that command's output.
func (t *tracer) loggedSecret(cmd *shell.Command) *finding {
	logged := func(what string) *finding {
		return found("the debug output of "+brief(cmd)+" would show "+what, debugHint).offer(liftRule(decision.SecretRead))
	}
	if t.logs(cmd, holdsToken, isGivenToken(cmd), ghToken) {
		return logged(string(ghToken))
	}
	for _, log := range programs.DebugLogs(cmd) {
		isSecret := func(name string) bool { return t.secretAt(cmd.Path(name)) != noSecret }
		stored := (log.Login && !searchedAway(log, shell.Word{})) || slices.ContainsFunc(log.Files, isSecret)
		if stored && t.escapes(log.To, credentialFile) {
			return logged("a stored credential")
		}
	}
	return nil
}

// strayCopies returns the sources of a copy that would not be guarded where it ends up.
// folders are those that the line has made by then.
func (c *call) strayCopies(cmd *shell.Command, folders map[string]bool) []string {
	if !wordlist.OneOf(cmd.Name, "cp mv install rsync scp") {
		return nil
	}
	tr := programs.ReadTransfer(cmd)
	if tr.DryRun {
		return nil
	}
	tr.IntoFolder = tr.IntoFolder || folders[cmd.Path(tr.To)]
	var stray []string
	for i, to := range tr.Destinations(cmd) {
		if programs.IsRemote(tr.To) || !c.staysGuarded(cmd.Path(tr.From[i]), cmd.Path(to)) {
			stray = append(stray, tr.From[i])
		}
	}
	return stray
}

// staysGuarded reports whether a copy on this machine is as safe as its source.
func (c *call) staysGuarded(from, to string) bool {
	kind, folder := c.secretByName(to), filepath.Dir(to)
	switch {
	case kind == envFile: // each worktree needs its own
		return true
	case kind != noSecret && c.paths.Same(folder, filepath.Dir(from)): // a backup beside it
		return true
	}
	return c.paths.endsIn(folder, ".ssh")
}

func leak(what string, kind secret) *finding {
	hint := "Programs can be given its path, and ls shows that it exists."
	switch kind {
	case envFile:
		hint = "These pass: one setting that holds no secret, in a call of its own (grep '^NAME=' .env), " +
			"sourcing it (set -a; . ./.env), grep -q '^NAME=' .env, its names alone (" +
			listNames + " .env), an example file, and a copy to another .env name."
	case settingsFile:
		hint = "These pass: one setting that holds no secret (grep '^NAME' FILE), " +
			"its names alone (sed 's/=.*/=***/' FILE), and giving a program its path."
	case ghToken:
		hint = "A program can be handed it unseen: GH_TOKEN=$(gh auth token) PROGRAM. " +
			"gh auth status shows the login, and compgen -e which variables are set."
	}
	return found(fmt.Sprintf("%s, which is %s", what, kind), hint).offer(liftRule(decision.SecretRead))
}
