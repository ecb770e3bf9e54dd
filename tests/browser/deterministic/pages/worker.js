onmessage = async ({ data: address }) => postMessage((await (await fetch(address)).json()).clouds.length);
