package fakegithub

import (
	"io"
	"net/http"
	"strings"
	"time"
)

// landLate carries the request out after delay, as GitHub may once its proxy has given up on it.
func (c *call) landLate(delay time.Duration) { time.AfterFunc(delay, func() { c.answer() }) }

// stalled is an answer whose body stops until the client gives up.
func stalled(c *call) response {
	// This is more than the server buffers, so the headers do go out.
	start := strings.NewReader(`{"data":` + strings.Repeat(" ", 16<<10))
	return response{status: http.StatusOK, stream: io.MultiReader(start, untilGivenUp{c.request})}
}

type untilGivenUp struct{ request *http.Request }

func (u untilGivenUp) Read([]byte) (int, error) {
	<-u.request.Context().Done()
	return 0, u.request.Context().Err()
}
