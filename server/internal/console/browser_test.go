package console_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/demo/sample"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/internal/testenv"
)

const patience = 5 * time.Minute

var stopBrowser = func() {}

func TestMain(m *testing.M) {
	code := m.Run()
	stopBrowser()
	os.Exit(code)
}

// browser is the one Chromium of all the tests.
var browser = sync.OnceValues(func() (context.Context, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.WSURLReadTimeout(patience),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// Each window would draw these parts of the browser's own frame as web pages, which takes longer than the tests.
		chromedp.Flag("disable-features", "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,RenderDocument,BackForwardCache,ProactivelySwapBrowsingInstance,Translate"),
	)...)
	ctx, stop := chromedp.NewContext(allocator)
	stopBrowser = func() { stop(); release() }
	return ctx, chromedp.Do(ctx)
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sampleServer(t *testing.T) *servertest.Server {
	t.Helper()
	s := servertest.Start(t, servertest.SQLite(t))
	require.NoError(t, sample.Fill(t.Context(), s.Client, s.GRPCAddr))
	return s
}

// person uses the console in a browser, with cookies of their own.
type person struct {
	t    *testing.T
	ctx  context.Context
	base string
}

// arrive fails the test if a page throws an error, or tries anything that its content security policy forbids.
func arrive(t *testing.T, s *servertest.Server) person {
	t.Helper()
	shared, err := browser()
	if shared == nil {
		testenv.Missing(t, "chromium on the PATH", err)
	}
	require.NoError(t, err)
	tab, closeTab := chromedp.NewContext(shared, chromedp.WithNewBrowserContext())
	require.NoError(t, chromedp.Do(tab, chromedp.EmulateViewport(1280, 800)))
	ctx, cancel := context.WithTimeout(tab, patience)
	var listening sync.WaitGroup
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err == nil && (strings.Contains(message.Text, "Content Security Policy") || strings.Contains(message.Text, "Error")) {
				t.Errorf("the browser complained: %s", message.Text)
			}
		}
	})
	t.Cleanup(func() { cancel(); listening.Wait(); closeTab() })
	return person{t, ctx, "http://" + s.HTTPAddr + "/console/"}
}

func signIn(t *testing.T, s *servertest.Server, key, page string) person {
	t.Helper()
	p := arrive(t, s)
	p.open(page)
	p.fill("[name=key]", key)
	p.press("Sign in")
	return p
}

func (p person) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Do(p.ctx, steps...))
}

func (p person) open(page string) {
	p.t.Helper()
	p.do(chromedp.Navigate(p.base + page))
}

// leave does something that loads another page, and waits for that.
func (p person) leave(step chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	_, err := chromedp.RunResponse(p.ctx, step)
	require.NoError(p.t, err)
}

func ask[T any](p person, script string, args ...any) T {
	p.t.Helper()
	answer, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...)))
	require.NoError(p.t, err)
	return answer
}

// control is the first visible link or button whose words begin with the label. It must be there.
func (p person) control(label string) chromedp.JSPath {
	p.t.Helper()
	path := fmt.Sprintf(`[...document.querySelectorAll("main a, main button"), ...document.querySelectorAll(".rail a, .rail button")]
		.filter(e => e.checkVisibility() && e.textContent.trim().startsWith(%[1]q)).sort((a, b) => (b.textContent.trim() == %[1]q) - (a.textContent.trim() == %[1]q))[0]`, label)
	require.True(p.t, ask[bool](p, "!!%s", path), "no %q in:\n%s", label, p.text("body"))
	return chromedp.JSPath(path)
}

func (p person) press(label string) {
	p.t.Helper()
	p.leave(chromedp.Click(p.control(label)))
}

func (p person) fill(selector, text string) {
	p.t.Helper()
	ask[bool](p, `(e => { e.focus(); e.select(); return document.execCommand("insertText", false, %q) })(document.querySelector(%q))`, text, selector)
}

func (p person) text(selector string) string {
	p.t.Helper()
	return ask[string](p, `[...document.querySelectorAll(%q)].map(e => e.matches("input, textarea") ? e.value : e.innerText).join("\n")`, selector)
}

func (p person) sees(selector, words string) {
	p.t.Helper()
	assert.Contains(p.t, p.text(selector), words, "in %s of:\n%s", selector, p.text("main"))
}

func (p person) await(condition string, args ...any) {
	p.t.Helper()
	require.Eventually(p.t, func() bool {
		holds, err := chromedp.Run(p.ctx, chromedp.Evaluate[bool](fmt.Sprintf(condition, args...)))
		return err == nil && holds
	}, patience, 20*time.Millisecond)
}
