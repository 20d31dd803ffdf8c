package owners

import (
	"context"
	"maps"
	"sync"

	"golang.org/x/sync/errgroup"
)

// How many queries of one lookup run at a time.
const concurrentQueries = 8

// Facts are what GitHub says now of a write's targets, and of the branches that it would change.
type Facts struct {
	Places  map[Target]Place
	Rules   map[Branch]Rules
	Answers map[Question]Answer
}

// A Branch is one branch of a repository. Its Name has no "refs/heads/".
type Branch struct {
	Repo Name
	Name string
}

// Rules are what protects a branch. If Err is set, they may forbid more than Protection says.
type Rules struct {
	Protection
	Err error
}

// Facts looks up the targets' places, as [Resolver.Resolve] does, and asks the questions
// in the same query. It leaves Rules empty, since the places decide which branches matter.
func (r *Resolver) Facts(ctx context.Context, targets []Target, questions ...Question) Facts {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	foreseen := newFacts()
	targets, questions = r.useForecast(ctx, foreseen, targets, questions)
	facts := r.facts(ctx, targets, questions)
	maps.Copy(facts.Places, foreseen.Places)
	maps.Copy(facts.Answers, foreseen.Answers)
	return facts
}

func newFacts() Facts {
	return Facts{Places: map[Target]Place{}, Rules: map[Branch]Rules{}, Answers: map[Question]Answer{}}
}

func (r *Resolver) facts(ctx context.Context, targets []Target, questions []Question) Facts {
	facts := newFacts()
	var riders []*rider
	for _, q := range distinct(questions) {
		riders = append(riders, &rider{question: q})
	}
	for _, place := range r.resolve(ctx, targets, riders) {
		facts.Places[place.Target] = place
	}
	for _, asked := range riders {
		facts.Answers[asked.question] = asked.answer
	}
	return facts
}

// Rules reads each branch's [Resolver.Protection], and takes at most 20 seconds for them all.
// Every branch is in the result, with an Err if its turn did not come.
func (r *Resolver) Rules(ctx context.Context, branches []Branch) map[Branch]Rules {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	var (
		readers errgroup.Group
		mu      sync.Mutex
		found   = map[Branch]Rules{}
	)
	readers.SetLimit(concurrentQueries)
	for _, branch := range distinct(branches) {
		readers.Go(func() error {
			protection, err := r.Protection(ctx, branch.Repo, branch.Name)
			mu.Lock()
			defer mu.Unlock()
			found[branch] = Rules{Protection: protection, Err: err}
			return nil
		})
	}
	_ = readers.Wait() // each branch holds its own error
	return found
}

// distinct returns items in order, without repeats.
func distinct[T comparable](items []T) []T {
	var kept []T
	listed := map[T]bool{}
	for _, item := range items {
		if !listed[item] {
			listed[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}
