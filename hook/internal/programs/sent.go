package programs

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

const (
	// These send what they are piped to somewhere else.
	senders      = "nc ncat netcat socat ssh mail sendmail pbcopy xclip xsel wl-copy clip"
	cloudStorage = "aws gsutil gcloud rclone"
)

// SentFiles returns the files that cmd would post or pack, with [Piped] if it does so with what it is piped.
func SentFiles(cmd *shell.Command) []string {
	var files []string
	switch {
	case wordlist.OneOf(cmd.Name, senders):
		files = []string{Piped}
	case cmd.Name == "tar":
		if args := readTar(cmd); args.Has("-c", "--create") {
			files = shell.Texts(args.Operands)
		}
	case cmd.Name == "zip":
		files = shell.Texts(cmd.Args)
		if at := slices.Index(files, "-x"); at >= 0 { // all that follows is left out
			files = files[:at]
		}
	case wordlist.OneOf(cmd.Name, cloudStorage):
		files = uploadedFiles(OperandsOf(cmd, "--exclude= --include="))
	case IsGh(cmd):
		files = sentByGh(cmd)
	default:
		for _, r := range HTTPRequests(cmd) {
			files = append(files, r.Files...)
		}
	}
	if cmd.Stdin.Kind == shell.File && slices.Contains(files, Piped) {
		files = append(files, cmd.Stdin.Path)
	}
	return files
}

// uploadedFiles returns what a cloud storage tool would copy to a bucket:
// all between the verb and s3://… or remote:….
func uploadedFiles(operands []string) []string {
	verb := slices.IndexFunc(operands, func(text string) bool { return wordlist.OneOf(text, "cp mv copy copyto") })
	bucket := slices.IndexFunc(operands, func(text string) bool { return strings.Contains(text, ":") })
	if verb < 0 || bucket <= verb {
		return nil
	}
	return operands[verb+1 : bucket]
}

// setsSecret recognises gh secret, which stores what it is given encrypted. That is what secrets are for.
func setsSecret(cmd *shell.Command) bool { return strings.HasPrefix(GhCommand(cmd), "secret ") }

func sentByGh(cmd *shell.Command) []string {
	if setsSecret(cmd) {
		return nil
	}
	args := GhFlags(cmd)
	switch GhCommand(cmd) {
	case "gist create", "gist new":
		return append(shell.Texts(args.After(2)), Piped)
	case "release upload", "release create":
		return shell.Texts(args.After(3)) // the assets, which follow the tag
	}
	files := shell.Texts(args.Values("-F", "--field", "--body-file", "--notes-file", "--input"))
	for i, value := range files {
		// -F is a file's name in most commands, and key=@file in gh api.
		if _, file, isField := strings.Cut(value, "=@"); isField {
			files[i] = file
		}
	}
	return files
}

// SentWords returns the words that cmd would post. A header is not among them: it is how a token is meant to be sent.
func SentWords(cmd *shell.Command) []shell.Word {
	if IsGh(cmd) && !setsSecret(cmd) {
		return GhFlags(cmd).Values("-b", "--body", "-t", "--title", "--notes", "--comment",
			"-f", "-F", "--field", "--raw-field")
	}
	if requests := HTTPRequests(cmd); len(requests) > 0 {
		return requests[0].Data // the same for each URL
	}
	return nil
}
