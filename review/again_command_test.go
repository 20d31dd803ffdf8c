package review_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestTheSameWordsAfterAnAnswer(t *testing.T) {
	const fixed = "safegh pr reply 7 --match overflow --body Fixed."
	answeredAfter := func(line string) func(*scenario.Machine) {
		return func(m *scenario.Machine) {
			thread := addThread(m, "sum.go", 3, "An overflow.")
			m.Must(line)
			m.GitHub.AddReply(thread, "hubot", "It still crashes.")
			m.Write("rows", `{"match": "overflow", "body": "Fixed.", "resolve": true}`)
		}
	}
	stillCrashes, isLast := answeredAfter(fixed), answered(-1, "Fixed.")
	scenario.Run(t, []scenario.Case{
		{Name: "are posted", Setup: stillCrashes, Line: fixed + " --resolve", Writes: replyResolved, Then: isLast},
		{Name: "are no duplicate", Policy: "preset = 'standard'", Setup: stillCrashes, Line: fixed + " --resolve", Writes: replyResolved,
			Omits: scenario.Says("duplicate")},
		{Name: "in a batch", Setup: stillCrashes, Line: oneBatch, Writes: replyResolved, Then: isLast},
		{Name: "once", Setup: stillCrashes, Before: fixed, Line: fixed, Says: scenario.Says("already replied")},
		{Name: "in a thread that stayed resolved", Setup: answeredAfter(fixed + " --resolve"), Line: fixed + " --resolve", Writes: replied, Then: isLast},
		{Name: "the first does not pass for the second", Setup: stillCrashes, Faults: scenario.Faults(fakegithub.Fault{Query: replied, Status: 502}),
			Line: fixed + " --resolve", Code: 5},
		{Name: "landed, then 502", Setup: stillCrashes, Faults: scenario.Faults(fakegithub.Fault{Query: replied, After: true, Status: 502}),
			Line: fixed + " --resolve", Writes: replyResolved},
		{Name: "landed, then 502, and answered at once", Setup: func(m *scenario.Machine) {
			thread := addThread(m, "sum.go", 3, "An overflow.")
			m.GitHub.SetLatency(300 * time.Millisecond)
			go func() {
				for m.T.Context().Err() == nil && len(m.GitHub.Writes()) == 0 {
					time.Sleep(10 * time.Millisecond)
				}
				m.GitHub.AddReply(thread, "hubot", "Thanks.")
			}()
		}, Faults: scenario.Faults(fakegithub.Fault{Query: replied, After: true, Status: 502}), Line: fixed + " --resolve", Writes: replyResolved},
		{Name: "the viewer's own later words are no answer", Setup: func(m *scenario.Machine) { addThread(m, "sum.go", 3, "An overflow.") },
			Before: fixed + " && safegh pr reply 7 --match overflow --body Tested.", Line: fixed, Says: scenario.Says("already replied")},
	})
}

func TestSubmittedTooQuickly(t *testing.T) {
	tooQuick := fakegithub.Fault{Query: replied, GraphQLError: "UNPROCESSABLE", Body: "was submitted too quickly"}
	brief := tooQuick
	brief.Skip, brief.Header = 1, http.Header{"Retry-After": {"1"}}
	overREST := fakegithub.Fault{Path: "requested_reviewers", Status: 422,
		Body: `{"message":"Validation Failed","errors":[{"code":"abuse","field":"base","message":"was submitted too quickly"}]}`}
	scenario.Run(t, []scenario.Case{
		{Name: "a batch sits it out", Policy: "preset = 'standard'", Setup: twoRows, Faults: scenario.Faults(brief), Line: oneBatch,
			Writes: replyResolved + " " + replied},
		{Name: "one reply fails, and its outcome is known", Faults: scenario.Faults(tooQuick), Line: reply, Code: 1,
			Says: scenario.Says("rate limit", "1m0s"), Then: scenario.Logged("failed")},
		{Name: "over REST", Faults: scenario.Faults(overREST), Line: "safegh pr wait 7 --request copilot --timeout 20s", Code: 8, Says: scenario.Says("rate limit")},
		{Name: "another fault in the input", Setup: twoRows, Line: oneBatch, Code: 1, Omits: scenario.Says("rate limit"),
			Faults: scenario.Faults(fakegithub.Fault{Query: replied, GraphQLError: "UNPROCESSABLE", Body: "Body is too long"})},
		{Name: "quoted in a reply", Line: `safegh pr reply 7 --line 42 --body '"type":"UNPROCESSABLE" was submitted too quickly'`, Writes: replied},
	})
}

func TestARequestThatOnlyTheTimelineShows(t *testing.T) {
	const (
		ask    = "safegh pr wait 7 --request copilot --timeout 0"
		byHand = "safegh api repos/acme/widgets/pulls/7/requested_reviewers -f 'reviewers[]=" + fakegithub.Copilot + "[bot]'"
	)
	unlisted := func(m *scenario.Machine) { m.GitHub.UnlistRequests(widgets, 7) }
	askedAndThen := func(then func(*fakegithub.Server)) func(*scenario.Machine) {
		return func(m *scenario.Machine) {
			unlisted(m)
			m.Must(byHand)
			then(m.GitHub)
		}
	}
	scenario.Run(t, []scenario.Case{
		{Name: "counts as made", Setup: unlisted, Line: ask, Code: 8, Writes: "POST", Omits: scenario.Says("not requested")},
		{Name: "is not sent again", Setup: unlisted, Before: byHand, Line: ask, Code: 8},
		{Name: "outlasts another's review", Line: ask, Code: 8,
			Setup: askedAndThen(func(gh *fakegithub.Server) { gh.AddReview(widgets, 7, "alice", "COMMENTED", "Hm.") })},
		{Name: "ends with a push", Line: ask, Code: 8, Writes: "POST", Setup: askedAndThen(func(gh *fakegithub.Server) { gh.Push(widgets, 7, newHead) })},
		{Name: "ends when it is removed", Line: ask, Code: 8, Writes: "POST",
			Setup: askedAndThen(func(gh *fakegithub.Server) { gh.RemoveRequests(widgets, 7, fakegithub.Copilot) })},
		{Name: "ends when Copilot gives up", Line: ask, Code: 8, Writes: "POST", Setup: askedAndThen(func(gh *fakegithub.Server) {
			gh.AddReview(widgets, 7, fakegithub.Copilot, "COMMENTED", "Copilot was unable to review this pull request.")
		})},
		{Name: "a timeline that may not be read", Line: ask, Code: 8, Writes: "POST",
			Faults: scenario.Faults(fakegithub.Fault{Query: "ReviewRequestedEvent", GraphQLError: "FORBIDDEN", Times: fakegithub.Always})},
	})
}
