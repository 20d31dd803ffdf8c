package loss

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/owners"
)

// irreversible objects to deleting an issue, a discussion, a published release, a project, a package or a version
// of one, or a label in use, and to creating a public repository, which is REST's default. A fork passes.
func irreversible(c *gate.Case, a write.Action) *decision.Decision {
	if a.Deed.Verb == write.Create && a.Deed.Noun == write.Repository {
		return publicRepository(c, a)
	}
	if a.Deed.Verb != write.Remove {
		return nil
	}
	place := c.PlaceOf(a)
	switch a.Deed.Noun {
	case write.Issue:
		closing := decision.Run("This closes it, which can be undone",
			"safegh", "issue", "close", strconv.Itoa(place.Number), "-R", place.Name.String())
		return deletes(fmt.Sprintf("the issue %s#%d, with its comments", place.Name, place.Number)).Offer(closing)
	case write.Discussion:
		return deletes(fmt.Sprintf("a discussion in %s, with its comments", place.Name))
	case write.Project:
		return deletes(fmt.Sprintf("a project of %s, with its fields and drafts", place.Name))
	case write.Package:
		return deletes(fmt.Sprintf("a package of %s or a version of one, which others may depend on", place.Name))
	case write.Release:
		return publishedRelease(c, a)
	case write.Label:
		return labelInUse(c, a)
	}
	return nil
}

func deletes(what string) *decision.Decision {
	return decision.Refuse(decision.Irreversible, "this would delete "+what)
}

func deletionQuestions(_ *gate.Case, a write.Action) []owners.Question {
	switch {
	case a.Deed.Verb != write.Remove:
	case a.Deed.Noun == write.Release:
		return []owners.Question{draftQuestion(a)}
	case a.Deed.Noun == write.Label:
		return []owners.Question{labelQuestion(a)}
	}
	return nil
}

func draftQuestion(a write.Action) owners.Question {
	return owners.Question{About: a.Deed.About, Fields: "...on Release{tagName isDraft}"}
}

func publishedRelease(c *gate.Case, a write.Action) *decision.Decision {
	var release struct {
		TagName string
		IsDraft bool
	}
	if err := c.Facts.Answer(draftQuestion(a), &release); err != nil {
		return unknown(decision.Irreversible, "the release that this would delete", err)
	}
	if release.IsDraft {
		return nil
	}
	return deletes(fmt.Sprintf("the published release %s of %s, with its files", release.TagName, c.PlaceOf(a).Name))
}

type labelUse struct {
	Name                 string
	Issues, PullRequests struct{ TotalCount int }
}

// labelQuestion asks of the label, or of its repository if REST names it.
func labelQuestion(a write.Action) owners.Question {
	const use = "{name issues(first:1){totalCount} pullRequests(first:1){totalCount}}"
	if len(a.Below) == 0 {
		return owners.Question{About: a.Deed.About, Fields: "...on Label" + use}
	}
	name := strings.Join(a.Below[1:], "/")
	return owners.Question{About: a.Deed.About, Of: owners.Home, Fields: "label(name:" + owners.Quote(name) + ")" + use}
}

func labelInUse(c *gate.Case, a write.Action) *decision.Decision {
	var answer struct {
		labelUse
		Label *labelUse
	}
	if err := c.Facts.Answer(labelQuestion(a), &answer); err != nil {
		return unknown(decision.Irreversible, "the use of the label that this would delete", err)
	}
	label := answer.labelUse
	if answer.Label != nil {
		label = *answer.Label
	}
	uses := label.Issues.TotalCount + label.PullRequests.TotalCount
	if uses == 0 {
		return nil
	}
	const what = "the label %q of %s, which is on %d of its issues and pull requests"
	return deletes(fmt.Sprintf(what, label.Name, c.PlaceOf(a).Name, uses))
}

func publicRepository(c *gate.Case, a write.Action) *decision.Decision {
	advice := "A private one passes, as with --private, and the user can publish it later."
	isPrivate := isClosed(a.Inputs.Get("visibility"))
	if c.Write.API == write.REST {
		advice = "Over REST a repository is public unless the body has private=true, which passes."
		isPrivate = privateOverREST(a.Route, c.Write.Body)
	}
	if isPrivate {
		return nil
	}
	reason := fmt.Sprintf("this would create the public repository %s/%s, which anyone can copy",
		c.PlaceOf(a).Name, a.Inputs.Get("name"))
	return decision.Refuse(decision.Irreversible, reason, advice)
}

func isClosed(visibility string) bool {
	return strings.EqualFold(visibility, "private") || strings.EqualFold(visibility, "internal")
}

// privateOverREST reads only the body, which is all that GitHub promises to read.
func privateOverREST(route string, body []byte) bool {
	var fields map[string]any
	_ = json.Unmarshal(body, &fields) // what is no object sets nothing
	visibility, _ := fields["visibility"].(string)
	takesVisibility := strings.HasSuffix(route, "/repos") // a template's copy and a codespace's have only private
	if takesVisibility && visibility != "" {
		return isClosed(visibility)
	}
	return fields["private"] == true || fields["private"] == "true"
}
