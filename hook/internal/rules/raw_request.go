package rules

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/lazy"
	"github.com/safegh/safegh/internal/printable"
)

// rawRequest finds a write to GitHub by curl or another HTTP client.
func (c *call) rawRequest(cmd *shell.Command) *finding {
	requests := programs.HTTPRequests(cmd)
	for _, r := range requests {
		if !r.ToGitHub(c.lookups.IsGitHub) || r.Effect() == programs.Reads || c.goesToBroker(cmd) {
			continue
		}
		f := found(fmt.Sprintf("%s would send %s %s, and nothing checks its target", cmd.Name, show(r.Method), show(r.URL))).
			offer(reviewWays(r)...).
			otherwise("`safegh api` sends such a request and checks it, with the arguments of `gh api`.")
		if len(requests) == 1 && programs.IsPlainRequest(cmd) && !slices.ContainsFunc(c.Commands, addsArguments) {
			f.mendedBy("The same request, checked", toAPI(cmd, r)...)
		}
		return f
	}
	return nil
}

// addsArguments reports whether cmd gives the commands that it runs words that the line does not show.
func addsArguments(cmd *shell.Command) bool {
	return wordlist.OneOf(cmd.Name, "xargs gxargs parallel find gfind fd fdfind")
}

// toAPI returns the edits that put `safegh api` in the place of another client's command.
func toAPI(cmd *shell.Command, r programs.Request) []shell.Edit {
	body, ok := apiBody(r)
	login, hasLogin := apiLogin(cmd)
	// curl makes several requests of {a,b} and [1-3]. A redirection would replace a body that is given in the line.
	isPattern := cmd.Name == "curl" && strings.ContainsAny(r.URL, "{[")
	losesBody := r.Body != "" && len(r.Files) == 0 && cmd.Stdin.Kind != shell.Agent && cmd.Stdin.Kind != shell.Pipe
	if !hasLogin || isPattern || losesBody {
		return nil
	}
	words := []string{login + "safegh api -X", printable.Command(r.Method), apiEndpoint(cmd, r)}
	command := strings.Join(append(words, body...), " ")
	if !ok || strings.Contains(command, shell.Unknown) {
		return nil
	}
	edits := []shell.Edit{cmd.Typed[0].At.Replace(command)}
	for _, word := range cmd.Typed[1:] {
		edits = append(edits, word.At.Drop())
	}
	return edits
}

var (
	ghsOwnToken = lazy.Regexp(`gh auth token|\$\{?(?:GH|GITHUB)_TOKEN\b`)
	// A variable that is the whole token, after a scheme or a user's name.
	tokenVariable = lazy.Regexp(`(?:^|[ :])["']*\$\{?(?P<name>\w+)\}?["']*$`)
)

// apiLogin returns what goes before `safegh api` for it to write as whoever cmd would, and false if nothing can.
func apiLogin(cmd *shell.Command) (prefix string, ok bool) {
	before := ""
	for _, word := range cmd.Args {
		isLogin := wordlist.OneOf(before, "-u --user --oauth2-bearer -a --auth") ||
			strings.Contains(strings.ToLower(word.Text), "authorization:")
		before = word.Text
		if !isLogin || ghsOwnToken().MatchString(word.Source) {
			continue
		}
		variable := tokenVariable().FindStringSubmatch(word.Source)
		if variable == nil {
			return "", false
		}
		prefix = `env GH_TOKEN="$` + variable[tokenVariable().SubexpIndex("name")] + `" `
	}
	return prefix, true
}

// inPlace spells a word for the command that it was typed in, where its variables keep their meaning.
func inPlace(word shell.Word) string {
	if word.Source != "" && word.Source == word.At.Text() {
		return word.Source
	}
	return printable.Command(word.Text)
}

func apiEndpoint(cmd *shell.Command, r programs.Request) string {
	const root = "https://api.github.com/"
	endpoint := printable.Command(r.URL)
	if at := slices.Index(shell.Texts(cmd.Args), r.URL); at >= 0 {
		endpoint = inPlace(cmd.Args[at])
	}
	if strings.HasPrefix(strings.TrimLeft(endpoint, `'"`), root) {
		return strings.Replace(endpoint, root, "", 1)
	}
	return endpoint
}

// apiBody returns the arguments by which `api` sends the same body, and false if there are none.
func apiBody(r programs.Request) (args []string, ok bool) {
	switch {
	case len(r.Files) > 0:
		return []string{printable.Command("--input", r.Files[0])}, len(r.Files) == 1 && len(r.Data) == 0
	case r.Body != "":
		isJSON := json.Valid([]byte(r.Body)) || strings.Contains(r.Body, shell.Unknown)
		if !isJSON || len(r.Data) != 1 {
			return nil, false
		}
		return []string{"--input - <<<" + inPlace(r.Data[0])}, true
	}
	for _, field := range r.Data { // HTTPie's
		key, value, _ := strings.Cut(field.Text, "=")
		name, isRaw := strings.CutSuffix(key, ":")
		switch {
		case !isRaw:
			args = append(args, "-f", inPlace(field))
		case wordlist.OneOf(value, "true false null") || strings.Trim(value, "0123456789") == "":
			args = append(args, "-F", printable.Command(name+"="+value))
		default: // -F would send other JSON as a string
			return nil, false
		}
	}
	return args, true
}
