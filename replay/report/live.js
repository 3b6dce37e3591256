// The server holds each request until it has a newer page. One that will not
// change again has version 0.
(async () => {
  try {
    for (let main; (main = document.querySelector("main")).dataset.version !== "0"; ) {
      const response = await fetch("/?after=" + main.dataset.version);
      if (!response.ok) throw new Error(response.statusText);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const opened = [...main.querySelectorAll("details[open] > summary")].map((summary) => summary.textContent);
      for (const summary of page.querySelectorAll("summary")) summary.parentNode.open ||= opened.includes(summary.textContent);
      main.replaceWith(page.querySelector("main"));
      document.title = page.title;
    }
  } catch {
    document.getElementById("state").textContent = "no longer updating";
  }
})();
