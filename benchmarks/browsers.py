"""Headless Chromium and Firefox under Selenium, for testing and timing the report's page."""

import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

DRIVERS = {"chromium": "chromedriver", "firefox": "geckodriver"}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def launch(name, downloads=None):
    """The browser and its driver must be on PATH, so that Selenium fetches neither."""
    program, driver = shutil.which(name), shutil.which(DRIVERS[name])
    if name == "chromium":
        options = webdriver.ChromeOptions()
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for argument in ["--headless", "--disable-gpu", "--no-first-run", *QUIET, *["--no-sandbox"] * as_root]:
            options.add_argument(argument)
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)} if downloads else {})
        start, service = webdriver.Chrome, webdriver.ChromeService(driver)
    else:
        options = webdriver.FirefoxOptions()
        options.add_argument("--headless")
        preferences = {"fission.autostart": False, "dom.ipc.processCount": 1, "dom.ipc.processPrelaunch.enabled": False}
        preferences |= {"browser.download.folderList": 2, "browser.download.dir": str(downloads)} if downloads else {}
        for key, value in preferences.items():
            options.set_preference(key, value)
        start, service = webdriver.Firefox, webdriver.FirefoxService(driver)
    options.binary_location = str(Path(program).resolve())
    options.enable_bidi = True  # for a viewport narrower than any window
    return start(options=options, service=service)


def show(browser, page, fragment="", width=1280):
    """Load a page afresh, and wait until it is drawn."""
    size = {"width": width, "height": 844 if width < 600 else 800}
    browser.get("about:blank")
    browser.browsing_context.set_viewport(context=browser.current_window_handle, viewport=size)
    browser.get(f"{page.as_uri()}#{fragment}")
    WebDriverWait(browser, 60, 0.02).until(lambda _: browser.execute_script("return 'ready' in document.body.dataset"))
