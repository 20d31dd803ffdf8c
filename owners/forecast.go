package owners

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/repo"
)

// What was foreseen of anything that can change is good for this long, and for one write.
const forecastLifetime = 5 * time.Second

// A Guess says what a write that has not come yet will probably need looked up.
type Guess struct {
	Targets   []Target
	Questions []Question
	// About is a repository by its name, and perhaps an issue or pull request in it. The write may name
	// those by their node IDs, and with Threads or Labels also its review threads or its labels.
	About   Subject
	Threads bool
	Labels  bool
	// Merge is set if the write may merge that pull request.
	Merge bool
}

// A forecast is what a guess has found. It is only ever GitHub's own word on the very
// nodes and questions that it is used for, so a wrong guess finds nothing that is used.
type forecast struct {
	done chan struct{} // the fields below may be read once it is closed
	made time.Time

	nodes   map[string]foreseenNode // by ID
	head    Subject                 // the guess's, if it went by a branch,
	number  int                     // and the pull request that it led to
	answers map[Question]Answer     // by [forecast.key]
	states  map[Target]Place        // of the targets that ask for more than the cache keeps
}

type foreseenNode struct {
	place Place
	// in is the repository, issue or pull request that it is, if itself is set, or is part of.
	in     Subject
	itself bool
}

// Foresee starts the lookup for a guess, and returns at once.
// The next lookup waits for it, and asks only what it lacks.
func (r *Resolver) Foresee(ctx context.Context, guess Guess) {
	f := &forecast{
		done: make(chan struct{}), nodes: map[string]foreseenNode{},
		answers: map[Question]Answer{}, states: map[Target]Place{},
	}
	r.mu.Lock()
	r.forecast = f
	r.mu.Unlock()
	go func() {
		defer close(f.done)
		home, subject := guess.identityQuestions()
		questions := guess.Questions
		for _, q := range []Question{home, subject} {
			if q.Fields != "" {
				questions = append(questions, q)
			}
		}
		facts := r.facts(ctx, guess.Targets, questions)
		f.made = time.Now()
		f.readNodes(facts, guess, r.site)
		for _, q := range guess.Questions {
			if answer := facts.Answers[q]; answer.Err == nil || IsNotFound(answer.Err) {
				f.answers[f.key(q)] = answer
			}
		}
		for target, place := range facts.Places {
			if target.asksForState() && place.Err == nil {
				f.states[target] = place
			}
		}
		r.keepPlaces(f)
	}()
}

// identityQuestions ask for the node IDs in the repository, and in the issue or pull request. Either may be empty.
func (g Guess) identityQuestions() (home, subject Question) {
	if g.About.Repository == "" {
		return home, subject
	}
	home = Question{About: g.About, Of: Home, Fields: "id nameWithOwner"}
	if g.Labels {
		home.Fields += " labels(first:100){nodes{id}}" // the page that gh finds them on
	}
	if g.About.Number == 0 && g.About.Head == "" {
		return home, subject
	}
	ofPullRequest := "number"
	if g.Merge {
		ofPullRequest += " " + pullRequestFields(Target{Merge: true}, queueField)
	}
	if g.Threads {
		ofPullRequest += " reviewThreads(first:100){nodes{id}} newest:reviewThreads(last:100){nodes{id}}"
	}
	// A transferred issue is in another repository than the one that it was asked of.
	const where = "repository{nameWithOwner}"
	fields := fmt.Sprintf("__typename id ...on Issue{number %s} ...on PullRequest{%s %[1]s}", where, ofPullRequest)
	return home, Question{About: g.About, Fields: fields}
}

type nodeList struct{ Nodes []struct{ ID string } }

func (f *forecast) readNodes(facts Facts, guess Guess, site Site) {
	homeQuestion, subjectQuestion := guess.identityQuestions()
	var home struct {
		ID, NameWithOwner string
		Labels            nodeList
	}
	if facts.Answer(homeQuestion, &home) != nil || home.NameWithOwner == "" {
		return
	}
	in := Subject{Repository: guess.About.Repository}
	place := Place{Name: repo.FromFullName(string(site), home.NameWithOwner)}
	add := func(list nodeList, typeName string) {
		for _, node := range list.Nodes {
			part := place
			part.Type = typeName
			f.nodes[node.ID] = foreseenNode{place: part, in: in}
		}
	}
	add(home.Labels, "Label")
	place.Type = "Repository"
	f.nodes[home.ID] = foreseenNode{place: place, in: in, itself: true}

	var subject struct {
		object
		ID                    string
		Repository            struct{ NameWithOwner string }
		ReviewThreads, Newest nodeList
	}
	if facts.Answer(subjectQuestion, &subject) != nil || subject.Repository.NameWithOwner != home.NameWithOwner {
		return
	}
	f.head, f.number = guess.About, subject.Number
	in.Number, place.Number, place.Type = subject.Number, subject.Number, subject.Type
	add(subject.ReviewThreads, "PullRequestReviewThread")
	add(subject.Newest, "PullRequestReviewThread")
	f.nodes[subject.ID] = foreseenNode{place: place, in: in, itself: true}

	place.Target, place.Obstacle = Target{Kind: Node, Key: subject.ID, Merge: true}, subject.obstacle()
	if guess.Merge && subject.Type == "PullRequest" && place.Obstacle != Undecided {
		f.states[place.Target] = place
	}
}

// keepPlaces puts the nodes' owners in the cache, as if each had been looked up.
func (r *Resolver) keepPlaces(f *forecast) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, node := range f.nodes {
		target := Target{Kind: Node, Key: id}
		place := node.place
		place.Target = target
		r.cache[target] = &lookup{done: f.done, place: place}
	}
}

// key returns the same for two questions that ask the same of one thing, however they name it.
func (f *forecast) key(q Question) Question {
	node, known := f.nodes[q.About.Node]
	reachesKnown := q.Of == Home || node.itself || (q.Of == Conversation && node.in.Number != 0)
	if known && reachesKnown {
		q.About = Subject{Repository: node.in.Repository, Number: cmp.Or(node.in.Number, q.About.Number)}
	}
	if q.About.Head != "" && q.About == f.head {
		q.About = Subject{Repository: q.About.Repository, Number: f.number}
	}
	q.About.Repository = strings.ToLower(q.About.Repository)
	switch {
	case q.About.Repository == "":
	case q.Of == Home:
		q.About = Subject{Repository: q.About.Repository}
	default:
		q.Of = Itself
	}
	return q
}

// useForecast fills in facts with what has been foreseen, and returns the rest.
func (r *Resolver) useForecast(ctx context.Context, facts Facts, targets []Target, questions []Question) (
	unknown []Target, unanswered []Question,
) {
	f := r.takeForecast(ctx)
	for _, target := range targets {
		if place, foreseen := f.states[target]; foreseen {
			facts.Places[target] = place
		} else {
			unknown = append(unknown, target)
		}
	}
	for _, q := range questions {
		if answer, foreseen := f.answers[f.key(q)]; foreseen {
			facts.Answers[q] = answer
		} else {
			unanswered = append(unanswered, q)
		}
	}
	return unknown, unanswered
}

// takeForecast waits for the forecast, if there is one. Only one write gets it, since that write may change things.
func (r *Resolver) takeForecast(ctx context.Context) *forecast {
	r.mu.Lock()
	f := r.forecast
	r.mu.Unlock()
	if f == nil {
		return new(forecast)
	}
	select {
	case <-f.done:
	case <-ctx.Done():
		return new(forecast)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	taken := r.forecast != f
	r.forecast = nil
	if taken || time.Since(f.made) > forecastLifetime {
		return new(forecast)
	}
	return f
}
