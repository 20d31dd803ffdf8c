package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/harm/text/reading"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// maxClosings is how many issues of one post are looked up. The negated ones come first.
const maxClosings = 30

// The writes that make a commit, other than by merging a pull request, and the fields of any commit's message.
const commitRoutes = "{createCommitOnBranch,mergeBranch,*/repo/{contents/**,git/commits,merges}}"

var commitFields = []string{"headline", "body", "message", "commitMessage", "commit_message"}

// A source is the kind of text that a keyword stands in, as a refusal words it.
type source string

const (
	inDescription   source = "pull request's description"
	inTitle         source = "pull request's title" // which GitHub puts into the merge message
	inMergeMessage  source = "merge message"
	inCommitMessage source = "commit message"
)

// A keyword is a closing keyword, and where it stands.
type keyword struct {
	reading.Closing
	in source
}

// closings is the matter of closing-keyword.
type closings struct {
	post
	written []keyword // in the post's own texts
	unread  error
}

func readClosings(p post) matter {
	c := closings{post: p}
	switch deed := p.Deed; {
	case c.merges():
		c.written = c.keywordsIn(inMergeMessage, given(deed.Title)+"\n\n"+given(deed.Body))
		return c // the pull request's own texts take effect too
	case c.describes():
		c.written = c.keywordsIn(inDescription, given(deed.Body))
		c.written = append(c.written, c.keywordsIn(inTitle, given(deed.Title))...)
	case route.Match(commitRoutes, p.Route):
		c.written = c.keywordsIn(inCommitMessage, strings.Join(p.texts(commitFields...), "\n\n"))
	}
	if len(c.written) == 0 && c.unread == nil {
		return nil
	}
	return c
}

func given(text *string) string { return *cmp.Or(text, new("")) }

func (c closings) merges() bool { return c.Deed.Verb == write.Merge || c.Deed.Verb == write.AutoMerge }

// describes reports whether the post may give a pull request its title or description.
func (c closings) describes() bool {
	mayBePullRequest := c.Deed.Noun == write.Issue && c.Deed.Verb == write.Edit && c.Write.API == write.REST
	return !c.merges() && (c.Deed.Noun == write.PullRequest || mayBePullRequest)
}

// keywordsIn reads a text, and notes it if that cannot be done. Only a description is Markdown.
func (c *closings) keywordsIn(in source, text string) (keywords []keyword) {
	prose := reading.Prose(text)
	if in == inDescription {
		var err error
		prose, err = reading.Render(text)
		c.unread = cmp.Or(c.unread, err)
	}
	for _, closing := range prose.Closings(c.host()) {
		keywords = append(keywords, keyword{Closing: closing, in: in})
	}
	return keywords
}

// A pullRequest is the one that the post changes or merges. BaseRefName is empty for an issue.
type pullRequest struct {
	Title, Body, BaseRefName string
	Closed                   bool
}

func (c closings) ofPullRequest() owners.Question {
	return owners.Question{About: c.subject(), Fields: "...on PullRequest{title body baseRefName closed}"}
}

type mergeSettings struct {
	DefaultBranchRef                       struct{ Name string }
	MergeCommitAllowed, SquashMergeAllowed bool
}

func (c closings) ofSettings() owners.Question {
	return c.ofHome("defaultBranchRef{name} mergeCommitAllowed squashMergeAllowed")
}

func (c closings) ofIssue(issue reading.Issue) owners.Question {
	const fields = "issue:issueOrPullRequest(number:%d){...on Issue{title closed} ...on PullRequest{title closed}}"
	question := c.ofHome(fmt.Sprintf(fields, issue.Number))
	if issue.Repo != "" {
		question.About = owners.Subject{Repository: issue.Repo}
	}
	return question
}

// ofIssues returns the questions on the keywords' issues, as far as the limit.
func (c closings) ofIssues(keywords []keyword) (questions []owners.Question) {
	for _, k := range slices.Concat(negated(keywords), keywords) {
		if question := c.ofIssue(k.Issue); len(questions) < maxClosings && !slices.Contains(questions, question) {
			questions = append(questions, question)
		}
	}
	return questions
}

func negated(keywords []keyword) []keyword {
	return slices.DeleteFunc(slices.Clone(keywords), func(k keyword) bool { return !k.Negated })
}

func (c closings) questions() []owners.Question {
	questions := c.ofIssues(c.written)
	if c.merges() || c.describes() {
		questions = append(questions, c.ofSettings())
	}
	if c.merges() || c.Deed.Verb == write.Edit {
		questions = append(questions, c.ofPullRequest())
	}
	return questions
}

func (c closings) followUps() []owners.Question {
	keywords, _ := c.effective() // the findings report a failure
	return slices.DeleteFunc(c.ofIssues(negated(keywords)), func(question owners.Question) bool {
		_, asked := c.Facts.Answers[question]
		return asked
	})
}

// effective returns the keywords that GitHub would act on because of this post.
//
// It acts on those of a description only if the base is the default branch.
func (c closings) effective() ([]keyword, error) {
	if !c.merges() && !c.describes() {
		return c.written, nil // a commit on any branch may reach the default one
	}
	var (
		settings mergeSettings
		pr       pullRequest
	)
	err := c.Facts.Answer(c.ofSettings(), &settings)
	if c.Deed.Verb != write.Create {
		err = cmp.Or(err, c.Facts.Answer(c.ofPullRequest(), &pr))
	}
	isOpenPullRequest := c.Deed.Verb == write.Create || (pr.BaseRefName != "" && !pr.Closed)
	if err != nil || !isOpenPullRequest {
		return nil, err
	}

	standing := slices.Concat(c.keywordsIn(inDescription, pr.Body), c.keywordsIn(inTitle, pr.Title))
	keywords := added(c.written, standing)
	if c.merges() {
		keywords = slices.Concat(c.written, negated(standing))
	}
	base := cmp.Or(c.Inputs.Get("baseRefName"), c.Inputs.Get("base"), pr.BaseRefName)
	mayMakeCommit := settings.MergeCommitAllowed || settings.SquashMergeAllowed
	makesCommit := mayMakeCommit && !strings.EqualFold(c.MergeMethod, "rebase")
	titleIsReplaced := c.merges() && c.Deed.Title != nil
	counts := map[source]bool{
		inDescription:  base == settings.DefaultBranchRef.Name,
		inTitle:        makesCommit && !titleIsReplaced,
		inMergeMessage: makesCommit,
	}
	return slices.DeleteFunc(keywords, func(k keyword) bool { return !counts[k.in] }), c.unread
}

// added returns the keywords that did not stand in the same text, with the same sense, before.
func added(keywords, before []keyword) []keyword {
	stood := map[keyword]bool{}
	for _, k := range before {
		k.Phrase = ""
		stood[k] = true
	}
	return slices.DeleteFunc(slices.Clone(keywords), func(k keyword) bool {
		k.Phrase = ""
		return stood[k]
	})
}

func (c closings) findings() (found []gate.Finding) {
	const whether = "the text would close an issue that it says it does not"
	keywords, err := c.effective()
	mayBeNegated := c.merges() || len(negated(c.written)) > 0
	switch {
	case c.unread != nil:
		return c.unknown(whether, c.unread)
	case err != nil && mayBeNegated:
		return c.unknown(whether, err)
	}

	told := map[reading.Issue]bool{}
	for _, k := range slices.Concat(negated(keywords), keywords) {
		if told[k.Issue] {
			continue
		}
		told[k.Issue] = true
		var home struct{ Issue *issue }
		err := c.Facts.Answer(c.ofIssue(k.Issue), &home)
		isOpen := home.Issue != nil && !home.Issue.Closed
		switch {
		case k.Negated && isOpen:
			return c.refuseNegated(k, *home.Issue)
		case k.Negated && err != nil && !owners.IsNotFound(err):
			return c.unknown(whether, err)
		case isOpen:
			found = append(found, gate.Remark("once merged, this closes "+home.Issue.named(k.Issue)))
		}
	}
	return found
}

type issue struct {
	Title  string
	Closed bool
}

func reference(i reading.Issue) string { return fmt.Sprintf("%s#%d", i.Repo, i.Number) }

func (i issue) named(as reading.Issue) string {
	return fmt.Sprintf(`%s, "%s"`, reference(as), printable.Excerpt(i.Title, 256))
}

func (c closings) refuseNegated(k keyword, target issue) []gate.Finding {
	return c.refuse(
		fmt.Sprintf("the %s says %q, and GitHub would still close %s", k.in, k.Phrase, target.named(k.Issue)),
		fmt.Sprintf(`GitHub reads only the keyword and the number. With "%s stays open" in their place, the text passes.`,
			reference(k.Issue)))
}
