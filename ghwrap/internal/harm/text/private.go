package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/harm/text/reading"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

const (
	// The first names of a text are looked up whatever they are, links before what may be a path.
	firstNames = 25
	// Of the rest, links and the names of likely owners are, up to this many.
	maxLaterNames = 200
)

// The writes that show their words to a repository's readers, besides those that have a deed.
const (
	describingRoutes = "{{create,update}Label,updateRepository,{dismissPullRequestReview,revertPullRequest}," +
		"{POST,PATCH,PUT}/{repo,repo/{labels,milestones,statuses,check-runs,git/tags,pulls/*/reviews/*/dismissals}/**}}"
	gistRoutes = "{POST,PATCH}/{gists,gists/*,gists/*/comments/**}"
)

var publishedFields = []string{
	"title", "body", "description", "message", "headline", "summary",
	"commitHeadline", "commitBody", "commitMessage", "commit_title", "commit_message",
}

// An exposure is the matter of private-text.
type exposure struct {
	post
	names     []reading.Repository
	holdsHome bool
}

func readExposure(p post) matter {
	fields := publishedFields
	switch {
	case route.Match(gistRoutes, p.Route):
		fields = slices.Concat(fields, []string{"content"})
	case p.Deed.Verb == write.Remove:
		return nil
	case p.Deed.Verb == "" && !route.Match(commitRoutes, p.Route) && !route.Match(describingRoutes, p.Route):
		return nil
	}
	e := exposureOf(p, p.texts(fields...)...)
	if len(e.names) == 0 && !e.holdsHome {
		return nil
	}
	return e
}

func exposureOf(p post, texts ...string) exposure {
	// They are sorted so that a write's REST and GraphQL spellings ask the same questions.
	text := strings.Join(slices.Sorted(slices.Values(texts)), "\n")
	return exposure{
		post: p, names: reading.Repositories(text, p.host()), holdsHome: reading.HoldsHome(text, p.Caller.Home),
	}
}

// added returns what is left without that which the edited text held already.
func (e exposure) added() exposure {
	was := e.earlier()
	before := exposureOf(e.post, was.Title, was.Body, was.Name, was.Description)
	stood := map[string]bool{}
	for _, named := range before.names {
		stood[named.Name] = true
	}
	e.names = slices.DeleteFunc(slices.Clone(e.names), func(named reading.Repository) bool { return stood[named.Name] })
	e.holdsHome = e.holdsHome && !before.holdsHome
	return e
}

func ofNamed(named reading.Repository) owners.Question {
	return owners.Question{About: owners.Subject{Repository: named.Name}, Of: owners.Home, Fields: visibility}
}

var ofViewer = owners.Question{Fields: "viewer{login}"}

func (e exposure) questions() []owners.Question {
	audience := e.audience()
	if audience.question == nil && !audience.isPublic {
		return nil
	}
	questions := e.ofEarlier()
	if audience.question != nil {
		questions = append(questions, *audience.question)
	}
	for _, named := range e.names[:min(len(e.names), firstNames)] {
		questions = append(questions, ofNamed(named))
	}
	if len(e.names) > firstNames {
		questions = append(questions, ofViewer)
	}
	return questions
}

func (e exposure) isAsked(named reading.Repository) bool {
	_, asked := e.Facts.Answers[ofNamed(named)]
	return asked
}

// unasked returns the names that have not been looked up, and are too likely a repository's to leave at that.
func (e exposure) unasked() []reading.Repository {
	var viewer struct{ Login string }
	_ = e.Facts.Answer(ofViewer, &viewer) // an App has no repositories of its own
	likely := []string{viewer.Login, e.place().Name.Owner, e.Scope.Origin.Owner}
	return slices.DeleteFunc(slices.Clone(e.names), func(named reading.Repository) bool {
		owner, _, _ := strings.Cut(named.Name, "/")
		hasLikelyOwner := slices.ContainsFunc(likely, func(login string) bool { return strings.EqualFold(login, owner) })
		return e.isAsked(named) || (!named.Sure && !hasLikelyOwner)
	})
}

func (e exposure) followUps() (questions []owners.Question) {
	later := e.added().unasked()
	if isPublic, _ := e.isPublic(); !isPublic || len(later) > maxLaterNames {
		return nil
	}
	for _, named := range later {
		questions = append(questions, ofNamed(named))
	}
	return questions
}

func (e exposure) findings() []gate.Finding {
	isPublic, err := e.isPublic()
	if !isPublic && err == nil {
		return nil
	}
	e = e.added()
	secrets, namesErr := e.privateNames()
	switch {
	case !e.holdsHome && len(secrets) == 0 && namesErr == nil:
		return nil
	case err != nil:
		return e.unknown("the text would be public", err)
	case e.holdsHome:
		return e.refuse(fmt.Sprintf("the text holds the home folder %s, and %s is public", e.Caller.Home, e.audience().name),
			"A path from the repository's root passes, and so does one that starts with ~.")
	case len(secrets) > 0:
		return e.refuse(
			fmt.Sprintf("the text names %s, which is private, and %s is public", strings.Join(secrets, ", "), e.audience().name),
			"The same text passes without the name. Code and hidden comments are published too.")
	}
	return e.unknown("the text names a private repository", namesErr)
}

// privateNames returns the names that are of repositories which the public cannot see, and why there may be more.
func (e exposure) privateNames() (names []string, err error) {
	if len(e.unasked()) > 0 {
		err = fmt.Errorf("it names more than %d repositories", firstNames+maxLaterNames)
	}
	for _, named := range e.names {
		switch seen, failure := e.visibilityOf(ofNamed(named)); {
		case !e.isAsked(named) || owners.IsNotFound(failure):
		case failure != nil:
			err = fmt.Errorf("%s: %w", named.Name, failure)
		case seen != public:
			names = append(names, named.Name)
		}
	}
	return names, err
}
