"""One module for each router of a front end. Add a new one to PAGE_ROUTERS."""

from repomap.frameworks.pages import angular, folders, react_router, remix, tanstack, vue_router

PAGE_ROUTERS = (
    folders.NEXT,
    folders.NUXT,
    folders.SVELTEKIT,
    folders.ASTRO,
    remix.REMIX,
    remix.FRAMEWORK_MODE,
    react_router.REACT_ROUTER,
    tanstack.TANSTACK_ROUTER,
    vue_router.VUE_ROUTER,
    angular.ANGULAR,
)
