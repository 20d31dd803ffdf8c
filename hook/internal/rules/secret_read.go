package rules

import (
	"fmt"
	"slices"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
)

const (
	// These print their files, or what they are piped, in some form.
	printers = "cat tac head tail less more most bat batcat nl od xxd hexdump strings base64 base32 sort uniq cut paste tr rev fold fmt column expand " +
		"diff sdiff comm join pr iconv gzip zcat tee xargs envsubst type get-content gc"
	scripters = "sed gsed awk gawk mawk perl ruby jq yq"
	searchers = "grep egrep fgrep rg ag ack select-string"
	// These send what they are piped to somewhere else.
	senders = "nc ncat netcat socat ssh mail sendmail pbcopy xclip xsel wl-copy clip"
)

// secretRead finds a secret on its way to the agent's transcript, to another file or to another machine.
func secretRead(c *call) *finding {
	for _, path := range c.Call.Reads {
		if kind := c.secretKind(path); kind != "" {
			return leak(c.Call.Tool+" would show "+show(path), kind)
		}
	}
	tracer, folders := tracer{call: c}, map[string]bool{}
	return first(c.Commands, func(cmd *shell.Command) *finding {
		if g, _ := readGit(cmd); cmd.Name == "mkdir" || oneOf(g.command, "worktree clone") {
			for _, word := range cmd.Args {
				folders[cmd.Path(word.Text)] = true
			}
		}
		for _, name := range printedFiles(cmd) {
			if kind := c.secretKind(cmd.Path(name)); kind != "" && !hidesValues(cmd, kind) && tracer.escapes(cmd.Stdout, kind) {
				return leak(cmd.Name+" would print "+show(name), kind)
			}
		}
		if oneOf(cmd.Name, "read mapfile readarray") && cmd.Stdin.Kind == shell.File {
			if kind := c.secretKind(cmd.Stdin.Path); kind != "" && tracer.passedOn(cmd.Stdin, kind) {
				return leak("what is read from "+show(cmd.Stdin.Path)+" would be printed", kind)
			}
		}
		for _, name := range append(sentFiles(cmd), c.strayCopies(cmd, folders)...) {
			if kind := c.secretKind(cmd.Path(name)); kind != "" {
				return leak(cmd.Name+" would copy or send "+show(name), kind)
			}
		}
		if printsToken(cmd) && tracer.escapes(cmd.Stdout, ghToken) || listsToken(cmd) && tracer.escapes(cmd.Stdout, envFile) ||
			slices.ContainsFunc(sentWords(cmd), holdsToken) {
			return leak(brief(cmd)+" would print or send a secret", ghToken)
		}
		return nil
	})
}

func leak(what, kind string) *finding {
	hint := "Programs can be given its path, and ls shows that it exists."
	switch kind {
	case envFile:
		hint = "These pass: sourcing it (set -a; . ./.env), grep -q '^NAME=' .env, its names alone (cut -d= -f1 .env), an example file, and a copy to another .env name."
	case ghToken:
		hint = "A program can be handed it unseen: GH_TOKEN=$(gh auth token) PROGRAM. gh auth status shows the login, and env | cut -d= -f1 which variables are set."
	}
	return found(fmt.Sprintf("%s, which is %s", what, kind), hint, grantHint(decision.SecretRead))
}
