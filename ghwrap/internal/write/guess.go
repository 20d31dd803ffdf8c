package write

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

// A Guess is the write that a command line will probably make. It serves only to start a lookup early.
type Guess struct {
	Write *Write
	// Lookup says how the real write may name its targets, where that is not as this one does.
	Lookup owners.Guess
}

// Surroundings are what a command line leaves unsaid.
type Surroundings struct {
	// Repository returns the one that gh takes for a value of -R, which may be empty.
	Repository func(named string) (repo.Name, error)
	// CurrentPullRequest names the current branch's, as a number or [OWNER]:BRANCH.
	CurrentPullRequest func() (string, error)
	// ReadFile must take nothing from gh, as reading a pipe would.
	ReadFile    func(name string) ([]byte, error)
	DefaultSite login.Site
}

// A command is guessed as the REST write to the same effect. Flags are spelled "long/s". With
// any other flag, the command may have more targets, or not write at all, and nothing is guessed.
type command struct {
	request         string // METHOD and the path below the repository, where N is the number
	texts, switches string // the flags that take a value, and those that take none
	threads         bool   // it writes to a review thread
	mutations       string // those that it sends, where the REST write does not show their effect
}

const (
	bodyFlags   = "body/b body-file/F "
	threadFlags = "match/m path line "
)

var commands = map[string]command{
	"issue comment": {request: "POST issues/N/comments", texts: bodyFlags},
	"pr comment":    {request: "POST issues/N/comments", texts: bodyFlags},
	"issue create":  {request: "POST issues", texts: bodyFlags + "title/t label/l assignee/a"},
	"pr create": {
		request: "POST pulls", texts: bodyFlags + "title/t base/B head/H", switches: "draft/d no-maintainer-edit",
	},
	"issue edit":   {request: "PATCH issues/N", texts: bodyFlags + "title/t add-label remove-label"},
	"pr edit":      {request: "PATCH pulls/N", texts: bodyFlags + "title/t add-label remove-label"},
	"issue close":  {request: "PATCH issues/N", texts: "reason/r", mutations: "closeIssue"},
	"issue reopen": {request: "PATCH issues/N", mutations: "reopenIssue"},
	"pr close":     {request: "PATCH pulls/N", mutations: "closePullRequest"},
	"pr reopen":    {request: "PATCH pulls/N", mutations: "reopenPullRequest"},
	"pr ready":     {request: "PATCH pulls/N", switches: "undo", mutations: "markPullRequestReadyForReview"},
	"pr review":    {request: "POST pulls/N/reviews", texts: bodyFlags, switches: "approve/a comment/c request-changes/r"},
	"pr merge": {
		request: "PUT pulls/N/merge", texts: bodyFlags + "subject/t match-head-commit author-email/A",
		switches: "merge/m squash/s rebase/r auto admin delete-branch/d", mutations: "enablePullRequestAutoMerge",
	},
	"label create": {request: "POST labels", texts: "color/c description/d", switches: "force/f"},
	"pr reply": {
		request: "POST pulls/N/comments", texts: bodyFlags + threadFlags, switches: "resolve", threads: true,
		mutations: "resolveReviewThread",
	},
	"pr resolve":   {request: "PATCH pulls/N", texts: threadFlags, threads: true, mutations: "resolveReviewThread"},
	"pr unresolve": {request: "PATCH pulls/N", texts: threadFlags, threads: true, mutations: "unresolveReviewThread"},
}

// GuessFrom returns the write that gh or safegh will probably make for args, if it can tell.
func GuessFrom(args []string, around Surroundings) (Guess, bool) {
	words := append(ghargs.Words(args), "", "")
	if words[0] == "api" {
		return guessAPI(args, around)
	}
	c, known := commands[words[0]+" "+words[1]]
	if !known {
		return Guess{}, false
	}
	flags, ok := parseFlags(args, c.texts+" repo/R", c.switches)
	if !ok {
		return Guess{}, false
	}
	method, path, _ := strings.Cut(c.request, " ")
	name, about, ok := around.subject(flags, strings.Contains(path, "N"))
	fields, readable := textFields(flags, around, method == http.MethodPut)
	if !ok || !readable {
		return Guess{}, false
	}

	site := login.Site(name.Host)
	path = "repos/" + name.FullName() + "/" + strings.Replace(path, "N", strconv.Itoa(about.Number), 1)
	w := parseGuess(method, site.REST()+path, marshal(fields), site)
	if w == nil {
		return Guess{}, false
	}
	if deed := &w.Actions[0].Deed; deed.Verb != "" {
		deed.About = about
	}
	hasLabels := flags.Changed("label") || flags.Changed("add-label") || flags.Changed("remove-label")
	w.Actions[0].Foreseen = strings.Fields(c.mutations)
	if hasLabels && method == http.MethodPatch {
		w.Actions[0].Foreseen = append(w.Actions[0].Foreseen, "addLabelsToLabelable")
	}
	return Guess{Write: w, Lookup: owners.Guess{
		About: about, Threads: c.threads, Labels: hasLabels, Merge: w.Actions[0].Deed.Verb == Merge,
	}}, true
}

func parseFlags(args []string, texts, switches string) (_ *pflag.FlagSet, ok bool) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for flag := range strings.FieldsSeq(texts) {
		long, short, _ := strings.Cut(flag, "/")
		flags.StringArrayP(long, short, nil, "")
	}
	for flag := range strings.FieldsSeq(switches) {
		long, short, _ := strings.Cut(flag, "/")
		flags.BoolP(long, short, false, "")
	}
	return flags, flags.Parse(args) == nil
}

// lastOf returns the value that counts of a flag, which need not exist.
func lastOf(flags *pflag.FlagSet, name string) (value string, given bool) {
	values, _ := flags.GetStringArray(name)
	if len(values) == 0 {
		return "", flags.Changed(name)
	}
	return values[len(values)-1], true
}

// subject returns the repository that a command works on, and if it is numbered, the issue or pull request.
func (s Surroundings) subject(flags *pflag.FlagSet, numbered bool) (name repo.Name, about owners.Subject, ok bool) {
	named, _ := lastOf(flags, "repo")
	selector := flags.Arg(2)
	switch {
	case !numbered:
	case selector == "" && flags.Arg(0) == "pr":
		selector, _ = s.CurrentPullRequest()
	case flags.NArg() != 3:
		return name, about, false
	}
	_, isLink := repo.ParseURL(selector)
	number, isNumber := strconv.Atoi(strings.TrimPrefix(selector, "#"))
	switch {
	case !numbered:
	case isLink && strings.Contains(selector, "://"):
		named, about.Number = selector, repo.NumberInLink(selector)
	case isNumber == nil:
		about.Number = number
	default:
		about.Head = selector[strings.Index(selector, ":")+1:]
	}
	name, err := s.Repository(named)
	isFound := !numbered || about != (owners.Subject{})
	about.Repository = name.FullName()
	return name, about, err == nil && isFound
}

// textFields returns the REST fields that a command's flags give.
func textFields(flags *pflag.FlagSet, around Surroundings, merges bool) (fields map[string]any, readable bool) {
	fields = map[string]any{}
	title, body := "title", "body"
	if merges {
		title, body = "commit_title", "commit_message"
	}
	fieldOf := map[string]string{"title": title, "subject": title, "body": body, "description": "description"}
	for flag, field := range fieldOf {
		if value, given := lastOf(flags, flag); given {
			fields[field] = value
		}
	}
	file, given := lastOf(flags, "body-file")
	if !given {
		return fields, true
	}
	// What comes on standard input cannot be seen. Any ordinary text has the same questions asked.
	text, err := []byte("Some text."), error(nil)
	if file != "-" {
		text, err = around.ReadFile(file)
	}
	fields[body] = string(text)
	return fields, err == nil
}

// guessAPI builds the very request that `gh api` will, as far as its flat fields go.
func guessAPI(args []string, around Surroundings) (Guess, bool) {
	flags, ok := parseFlags(args, "method/X raw-field/f field/F input hostname header/H jq/q template/t preview/p",
		"silent include/i verbose")
	if !ok || flags.NArg() != 2 {
		return Guess{}, false
	}
	host, _ := lastOf(flags, "hostname")
	site := login.Site(repo.NormalizeHost(cmp.Or(host, string(around.DefaultSite))))
	fields := apiFields(flags, around)
	address := site.REST() + strings.TrimPrefix(around.fill(flags.Arg(1)), "/")
	body := marshal(fields)
	switch query := fields["query"]; {
	case strings.Contains(flags.Arg(1), "://"):
		return Guess{}, false
	case flags.Arg(1) == "graphql":
		delete(fields, "query")
		address, body = site.GraphQL(), marshal(map[string]any{"query": query, "variables": fields})
	}
	file, hasInput := lastOf(flags, "input")
	if hasInput {
		body, _ = around.ReadFile(file) // without it the targets in the path are still right
	}
	method, _ := lastOf(flags, "method")
	if method == "" && (len(fields) > 0 || hasInput || flags.Arg(1) == "graphql") {
		method = http.MethodPost
	}
	w := parseGuess(strings.ToUpper(cmp.Or(method, http.MethodGet)), address, body, site)
	return Guess{Write: w}, w != nil
}

func apiFields(flags *pflag.FlagSet, around Surroundings) map[string]any {
	fields := map[string]any{}
	raw, _ := flags.GetStringArray("raw-field")
	for _, field := range raw {
		key, value, _ := strings.Cut(field, "=")
		fields[key] = value
	}
	typed, _ := flags.GetStringArray("field")
	for _, field := range typed {
		key, value, _ := strings.Cut(field, "=")
		if file, isFile := strings.CutPrefix(value, "@"); isFile {
			text, _ := around.ReadFile(file)
			fields[key] = string(text)
		} else {
			fields[key] = around.fill(value)
		}
	}
	return fields
}

// fill puts the repository in place of gh's placeholders.
func (s Surroundings) fill(text string) string {
	if !strings.Contains(text, "{owner}") && !strings.Contains(text, "{repo}") {
		return text
	}
	name, _ := s.Repository("") // gh will fail without one
	return strings.NewReplacer("{owner}", url.PathEscape(name.Owner), "{repo}", url.PathEscape(name.Repo)).Replace(text)
}

func marshal(fields map[string]any) []byte {
	text, _ := json.Marshal(fields) // strings always encode
	return text
}

// parseGuess returns nil for a read.
func parseGuess(method, address string, body []byte, site login.Site) *Write {
	req, err := http.NewRequest(method, address, bytes.NewReader(body))
	if err != nil {
		return nil
	}
	return Read(req, []login.Site{site}).Write
}
