package text

import (
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// An audience says who could read a post. Either the write itself says, or it takes a question.
type audience struct {
	name     string // of the place, as a refusal words it
	isPublic bool
	question *owners.Question
}

func (p post) audience() audience {
	switch {
	case p.Route == "POST/gists":
		return audience{name: "the gist", isPublic: p.Inputs.Get("public") == "true"}
	case route.Match(gistRoutes, p.Route):
		fields := "viewer{gist(name:" + owners.Quote(p.Below[1]) + "){isPublic}}"
		return audience{name: "the gist", question: &owners.Question{Fields: fields}}
	case p.Deed.Noun == write.Repository:
		return audience{name: "the new repository", isPublic: p.createsPublicRepository()}
	case p.subject() == owners.Subject{}:
		return audience{} // the write has no target, which another rule refuses
	}
	return audience{name: p.place().Name.FullName(), question: new(p.ofHome(visibility))}
}

func (p post) createsPublicRepository() bool {
	if p.Inputs.Has(visibility) {
		return strings.EqualFold(p.Inputs.Get(visibility), public)
	}
	return p.Inputs.Get("private") != "true"
}

// isPublic reports whether anyone could read the post.
func (p post) isPublic() (bool, error) {
	audience := p.audience()
	switch {
	case audience.question == nil:
		return audience.isPublic, nil
	case route.Match(gistRoutes, p.Route):
		var viewer struct{ Gist *struct{ IsPublic bool } }
		err := p.Facts.Answer(*audience.question, &viewer)
		isAnotherUsers := viewer.Gist == nil
		return isAnotherUsers || viewer.Gist.IsPublic, err
	}
	seen, err := p.visibilityOf(*audience.question)
	return seen == public, err
}
