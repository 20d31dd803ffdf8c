package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

// These leave the text of the files that they are given as it is.
const keepText = "cat head tail ls stat wc test [ source . chmod touch echo printf cut diff " + programs.Searchers

// noteWrites records what cmd does to the content of .env files, for the commands after it.
func (t *tracer) noteWrites(cmd *shell.Command) {
	if cmd.Remote || cmd.Wraps {
		return
	}
	if cmd.Stdout.Kind == shell.File {
		t.noteRedirection(cmd)
	}
	switch {
	case wordlist.OneOf(cmd.Name, keepText):
	case wordlist.OneOf(cmd.Name, "cp mv ln install rsync scp"):
		t.noteCopies(cmd)
	case wordlist.OneOf(cmd.Name, "sed gsed awk") && !slices.ContainsFunc(cmd.Args, isUnknown):
		// An edit adds what the line spells.
	case cmd.Name == "tee" && cmd.Stdin.Kind != shell.File && cmd.Stdin.Content().Known():
		args := shell.Syntax{}.Read(cmd.Args)
		for _, file := range args.Operands {
			t.noteSpelled(cmd, cmd.Path(file.Text), !args.Has("-a", "--append"))
		}
	default: // any program may write a file that it is given, as vercel env pull does
		for _, word := range cmd.Args {
			if name := word.Text[strings.LastIndex(word.Text, "=")+1:]; strings.Contains(name, ".env") {
				t.contents[cmd.Path(name)] = notForeseen
			}
		}
	}
}

func isUnknown(word shell.Word) bool { return !word.Known() }

func (t *tracer) noteRedirection(cmd *shell.Command) {
	out := cmd.Stdout
	if !wordlist.OneOf(cmd.Name, "echo printf cat") {
		t.contents[out.Path] = notForeseen
		return
	}
	if t.opened[out] || !strings.Contains(out.Path, ".env") { // the stream holds all that the line writes to it
		return
	}
	t.opened[out] = true
	added, appends := strings.CutPrefix(out.Content().Text, shell.Unknown+"\n")
	if strings.Contains(added, shell.Unknown) || appends != out.Appends {
		t.contents[out.Path] = notForeseen
		return
	}
	t.noteSpelled(cmd, out.Path, !appends)
}

// noteSpelled records that cmd writes text which the agent has seen. The old text stays unless surely replaced.
func (t *tracer) noteSpelled(cmd *shell.Command, path string, replaces bool) {
	if replaces && !cmd.Perhaps {
		t.contents[path] = spelledOut
	}
}

func (t *tracer) noteCopies(cmd *shell.Command) {
	tr := programs.ReadTransfer(cmd)
	args := shell.Syntax{}.Read(cmd.Args)
	overwrites := len(args.Flags) == len(args.Values("-f", "-p", "-v"))
	for i, to := range tr.Destinations(cmd) {
		if cmd.Name == "cp" && readFileName(tr.From[i]).has(exampleNames) {
			t.noteSpelled(cmd, cmd.Path(to), overwrites)
		} else {
			t.contents[cmd.Path(to)] = notForeseen
		}
	}
}
