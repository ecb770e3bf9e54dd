// Goes first in any game's page, in an iframe of turns.js. The game gets its animation frames only during its
// turn, whose reply is the time of each frame in milliseconds.
{
  /** Long enough for an engine's splash screen, and for the compilers to settle. */
  const WARM_UP_MILLISECONDS = 8000;
  const TURN_MILLISECONDS = 3000;
  /** The first frames of a turn find an idle GPU, so they come early. */
  const SETTLING_FRAMES = 4;
  /** The recorder reads a picture when a page rests. That must not fall into the next turn. */
  const REST_MILLISECONDS = 600;

  const requestFrame = requestAnimationFrame.bind(window);
  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const waiting = [];
  let isPlaying = true;
  let times = [];

  window.requestAnimationFrame = (callback) => {
    return isPlaying ? requestFrame(callback) : waiting.push(callback);
  };

  function noteFrame() {
    times.push(performance.now());
    window.requestAnimationFrame(noteFrame);
  }

  async function play(milliseconds) {
    times = [];
    isPlaying = true;
    waiting.splice(0).forEach((callback) => requestFrame(callback));
    await sleep(milliseconds);
    isPlaying = false;
    const steady = times.slice(SETTLING_FRAMES);
    await sleep(REST_MILLISECONDS);
    parent.postMessage({ value: steady.slice(1).map((time, index) => time - steady[index]) }, '*');
  }

  /** A game has loaded once it asks for frames and has a context. */
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (...args) {
    const context = getContext.apply(this, args);
    if (this.isConnected && context?.drawArrays && !onmessage) {
      onmessage = () => play(TURN_MILLISECONDS);
      noteFrame();
      play(WARM_UP_MILLISECONDS);
    }
    return context;
  };
}
