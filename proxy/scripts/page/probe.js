// Fetches a file that an isolated page could not load, and does not run it: see js-shim/live/isolation.js.
const [as, address] = decodeURIComponent(location.hash.slice(1)).split(/ (.*)/);
const link = Object.assign(document.createElement('link'), { rel: 'preload', as, href: address });
link.onerror = () => parent.postMessage(false, location.origin);
link.onload = () => {
  document.cookie = 'glreel-plain=1; Path=/; SameSite=Lax';
  parent.postMessage(true, location.origin);
};
document.head.append(link);
